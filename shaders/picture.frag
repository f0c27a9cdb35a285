// Draws a picture at any zoom. Magnified, its pixels stay crisp squares; reduced, they are
// averaged; at 1:1 they pass unchanged. With TRANSLUCENT defined it lies on a checkerboard. With
// SMALL defined it may be shown at less than half its size, where one sample is not enough.
// With DIFFERENCE defined it shows how it differs from another, amplified about middle grey.

uniform sampler2D picture;  // Its first row is the top one.
uniform vec2 top_left;      // Of the picture, in the window's pixels, with y upwards.
uniform float zoom;         // Window pixels for each of the picture's.
uniform float step_size;    // Its reciprocal.
uniform vec2 texel_size;    // The reciprocal of the picture's size.
uniform float square;       // The side of a square of the checkerboard.

out vec4 colour;

#if defined(DIFFERENCE)
uniform sampler2D other;
uniform float gain;

vec4 interpolated(vec2 at) {
  vec4 ours = textureLod(picture, at * texel_size, 0.0);
  vec4 theirs = textureLod(other, at * texel_size, 0.0);
  return vec4(128.0 / 255.0 + gain * (ours.rgb * ours.a - theirs.rgb * theirs.a), 1.0);
}
#elif defined(TRANSLUCENT)
vec4 premultiplied(ivec2 at) {
  vec4 texel = texelFetch(picture, clamp(at, ivec2(0), textureSize(picture, 0) - 1), 0);
  return vec4(texel.rgb * texel.a, texel.a);
}

// The sampler would let the colour of transparent pixels tint their neighbours.
vec4 interpolated(vec2 at) {
  ivec2 first = ivec2(floor(at - 0.5));
  vec2 share = fract(at - 0.5);
  return mix(mix(premultiplied(first), premultiplied(first + ivec2(1, 0)), share.x),
             mix(premultiplied(first + ivec2(0, 1)), premultiplied(first + 1), share.x), share.y);
}
#else
vec4 interpolated(vec2 at) {
  return textureLod(picture, at * texel_size, 0.0);
}
#endif

void main() {
  vec2 pixel = vec2(gl_FragCoord.x - top_left.x, top_left.y - gl_FragCoord.y);
  vec2 at = pixel * step_size;

  // Only a window pixel that straddles the edge between two magnified ones blends them.
  vec2 edge = floor(at + 0.5);
  at = edge + clamp((at - edge) * max(zoom, 1.0), -0.5, 0.5);

#ifdef SMALL
  // Each sample is the mean of two by two pixels.
  int taps = clamp(int(ceil(0.5 / zoom)), 1, 8);
  vec4 sum = vec4(0.0);
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      sum += interpolated(at + ((vec2(x, y) + 0.5) / float(taps) - 0.5) * step_size);
    }
  }
  vec4 mean = sum / float(taps * taps);
#else
  vec4 mean = interpolated(at);
#endif

#ifdef TRANSLUCENT
  vec2 cell = floor(pixel / square);
  mean.rgb += (1.0 - mean.a) * mix(0.4, 0.6, mod(cell.x + cell.y, 2.0));
#endif
  colour = vec4(mean.rgb, 1.0);
}
