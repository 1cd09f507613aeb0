// For the quads of mesh/quads.ts.
attribute vec4 packedPosition;
attribute vec4 packedNormal;
attribute vec4 paint;
// From 0, at the last mesh's heights, to 1.
uniform float settled;
varying vec3 place;
varying vec3 facing;
varying vec3 albedo;
centroid out float shade;
flat out int look;

void main() {
  vec4 at = vec4(packedPosition.xyz / 256.0, 1.0);
  at.z -= packedPosition.w / 256.0 * (1.0 - settled);
  place = (modelMatrix * at).xyz;
  facing = packedNormal.xyz;
  shade = packedNormal.w;
  albedo = linear(paint.rgb / 255.0);
  look = int(paint.a);
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
