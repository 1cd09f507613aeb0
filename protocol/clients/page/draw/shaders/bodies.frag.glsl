varying vec3 place;
varying vec3 facing;
varying vec3 albedo;

void main() {
  gl_FragColor = vec4(throughAir(albedo * lightOn(place, normalize(facing), 1.0), place), 1.0);
}
