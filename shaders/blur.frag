// One direction of one pass of a blur. A fragment is a pixel: it reads its whole line of neighbours
// from the texture, since fragments can share no memory. The texture cache bounds the speed.

uniform sampler2D picture;
uniform ivec2 direction;  // (1, 0) or (0, 1).
uniform int reach;        // Neighbours on each side.
uniform float falloff;    // 1 / (2 sigma^2) for a Gaussian, and 0 for a box.
uniform bool is_first;    // Between the first and the last, colours are multiplied by their alpha.
uniform bool is_last;

out vec4 colour;

// Mirrors without repeating the edge pixel, as often as a small picture needs.
ivec2 mirrored(vec2 at, vec2 last) {
  vec2 period = max(2.0 * last, 1.0);
  return ivec2(abs(at - period * round(at / period)));
}

void main() {
  vec2 centre = floor(gl_FragCoord.xy);
  vec2 last = vec2(textureSize(picture, 0) - 1);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int step = -reach; step <= reach; ++step) {
    vec4 texel = texelFetch(picture, mirrored(centre + vec2(step * direction), last), 0);
    if (is_first) texel.rgb *= texel.a;
    float weight = exp(-falloff * float(step * step));
    sum += weight * texel;
    total += weight;
  }
  colour = sum / total;
  if (is_last && colour.a > 0.0) colour.rgb /= colour.a;
}
