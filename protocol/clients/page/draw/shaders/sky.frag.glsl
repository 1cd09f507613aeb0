varying vec3 sight;

void main() { gl_FragColor = vec4(finish(backdrop(normalize(sight))), 1.0); }
