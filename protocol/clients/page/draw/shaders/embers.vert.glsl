// A shell around each burning block.
attribute vec4 source;
varying vec3 place;
varying float strength;

void main() {
  place = source.xyz + position;
  strength = source.w;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
