// Gives premultiplied colour, so that one pass both adds light and covers with smoke.
varying vec2 corner;
varying float age;
varying float seed;
varying float strength;
varying float clear;
flat in int part;

const int TONGUE = 0, HALO = 1, SMOKE = 2, SPARK = 3, STEAM = 4, FIREBALL = 5;

vec4 flame(float heat) {
  vec3 colour = mix(vec3(0.95, 0.2, 0.03), vec3(1.0, 0.56, 0.08), smoothstep(0.1, 0.5, heat));
  colour = mix(colour, vec3(1.0, 0.92, 0.55), smoothstep(0.5, 1.1, heat));
  return vec4(colour, 0.72) * smoothstep(0.0, 0.45, heat) * 0.9;
}

void main() {
  float disc = max(1.0 - length(corner), 0.0);
  vec4 colour;
  if (part == TONGUE) {
    float up = corner.y * 0.5 + 0.5;
    vec2 p = vec2(corner.x * 3.2 + seed * 90.0, up * 3.6 - time * (3.4 + seed));
    float lick = noise(p) * 0.65 + noise(p * 2.3) * 0.35;
    float side = abs(corner.x + (lick - 0.5) * up * 0.9);
    float body = (1.0 - up * 0.85 - side * side * (1.1 + up * 2.0)) * smoothstep(-0.05, 0.32, up);
    colour = flame((body - lick * (0.34 + 0.3 * up)) * (1.35 + 0.8 * strength));
  } else if (part == HALO) {
    colour = vec4(1.0, 0.36, 0.06, 0.35) * disc * disc * 0.2 * strength;
  } else if (part == SPARK) {
    colour = vec4(1.0, 0.7, 0.25, 0.6) * smoothstep(0.0, 0.5, disc);
  } else {
    float billow = disc * (0.45 + noise(corner * 2.2 + seed * 50.0 + age));
    float cover = smoothstep(0.05, 0.7, billow) * smoothstep(0.0, 0.12, age) * (1.0 - age);
    if (part == FIREBALL) colour = flame(billow * 2.2 * (1.0 - age));
    else if (part == STEAM) colour = vec4(0.95, 0.96, 1.0, 1.0) * cover * 0.4;
    else colour = vec4(mix(vec3(0.36, 0.26, 0.2), vec3(0.66, 0.66, 0.7), age), 1.0) * cover * 0.42;
  }
  gl_FragColor = colour * clear;
}
