varying vec3 place;
varying vec3 facing;
varying vec3 albedo;

void main() {
  place = (instanceMatrix * vec4(position, 1.0)).xyz;
  facing = mat3(instanceMatrix) * normal;
  albedo = instanceColor;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
