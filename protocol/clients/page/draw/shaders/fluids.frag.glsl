varying vec3 place;
varying vec3 facing;
varying vec3 albedo;
centroid in float shade;
flat in int look;

const int WATER = 5, MOLTEN = 7, GAS = 8;

float ripples(vec2 p) {
  return noise(p * 0.55 + time * vec2(0.35, 0.2)) + 0.5 * noise(p * 1.5 - time * vec2(0.3, 0.6));
}

// A pattern that runs down a face which is steep.
float streaks(vec3 normal, float speed) {
  vec2 downhill = normal.xy / max(length(normal.xy), 0.001);
  float along = dot(place.xy, downhill) - place.z;
  float across = dot(place.xy, vec2(-downhill.y, downhill.x));
  vec2 p = vec2(across * 3.0, along * 0.7 - time * speed);
  return noise(p) * 0.6 + noise(p * 2.7) * 0.4;
}

vec4 liquid(vec3 normal) {
  float depth = shade * 10.0;
  float steep = smoothstep(0.12, 0.6, length(normal.xy));
  float wave = ripples(place.xy);
  vec2 tilt = vec2(wave - ripples(place.xy + vec2(0.2, 0)), wave - ripples(place.xy + vec2(0, 0.2)));
  vec3 sight = normalize(place - cameraPosition);
  vec3 rippled = normalize(normal + vec3(tilt * 0.55, 0.0));
  vec3 mirrored = reflect(sight, rippled);
  mirrored.z = abs(mirrored.z);

  float sun = sunlight(place, normal);
  vec3 light = vec3(0.36, 0.45, 0.6) + SUN * 0.42 * sun + firelight(place);
  float thick = look == WATER ? 1.0 - exp(-0.36 * (depth + steep * 2.0)) : 1.0;
  vec3 colour = albedo * mix(vec3(0.9, 2.0, 1.15), vec3(0.3, 0.52, 0.52), thick) * light;
  float fresnel = 0.04 + 0.8 * pow(1.0 - abs(dot(sight, rippled)), 4.0);
  float glint = pow(max(dot(mirrored, sunDirection), 0.0), 220.0) * sun;
  colour = mix(colour, skyColour(mirrored), fresnel) + SUN * glint * 2.0;
  float alpha = mix(0.62, 0.96, max(thick, fresnel)) + glint;
  if (look != WATER) return vec4(colour, 0.96);

  float lapping = (1.0 - smoothstep(0.0, 0.25, depth + (wave - 0.4) * 0.5)) * 0.3;
  float foam = max(lapping, steep * (0.1 + 0.65 * smoothstep(0.3, 0.9, streaks(normal, 4.0))));
  return vec4(mix(colour, light * 0.95, foam), min(alpha + foam * 0.45, 1.0));
}

vec4 molten() {
  vec2 p = place.xy + place.z * 0.7;
  p = p * 2.4 + noise(p * 1.3 + time * 0.12) * 1.5;
  float plates = noise(p) * 0.55 + noise(p * 2.2 - time * 0.1) * 0.3 + noise(p * 5.3) * 0.15;
  float heat = 1.0 - smoothstep(0.0, 0.24, abs(plates - 0.5));
  heat *= 0.6 + 0.4 * noise(p * 0.2 + time * 0.3);
  return vec4(albedo * (0.1 + 2.4 * heat * heat) + vec3(2.0, 0.9, 0.05) * pow(heat, 7.0), 1.0);
}

vec4 gas() {
  float wisp = ripples((place.xy + place.z * 0.6) * 0.9);
  return vec4(albedo * (0.55 + 0.5 * wisp), sqrt(shade) * (0.12 + 0.26 * wisp));
}

void main() {
  vec4 colour = look == MOLTEN ? molten() : look == GAS ? gas() : liquid(normalize(facing));
  gl_FragColor = vec4(throughAir(colour.rgb, place), colour.a);
}
