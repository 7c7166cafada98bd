// Traces each pixel's ray into a tiled pool. The water's surface comes from the mesh, the rest is in closed form.
// The pool spans x and z from -1 to 1, and its water lies at y = 0.
#include "common/srgb.glsl"

in vec2 uv;
out vec4 colour;

layout(binding = 0) uniform sampler2D seen_surface;
layout(binding = 1) uniform sampler2D caustics;

uniform vec3 eye, forward, across, upward;
uniform float pixel_angle;
uniform float floor_depth;
uniform float max_light;

const float deck_height = 0.045;
const float water_index = 1.333;
const float tiles_per_metre = 12.0;
const vec3 absorption = vec3(4.2, 1.25, 0.8);  // per metre
const vec3 scattered = vec3(0.0, 0.025, 0.07);
const vec3 sun = normalize(vec3(-0.02, 0.72, -0.69));
const vec3 sunlight = vec3(1.0, 0.93, 0.8);
const vec3 skylight = vec3(0.08, 0.22, 0.34);

float hash(vec2 cell) {
    vec2 mixed = fract(cell * vec2(0.3183, 0.3679) + 0.1) * 17.0;
    return fract(mixed.x * mixed.y * (mixed.x + mixed.y));
}

vec3 sky(vec3 direction) {
    float low = 1.0 - abs(direction.y);
    float to_sun = max(dot(direction, sun), 0.0);
    float haze = 0.02 / (1.02 - to_sun);
    float glare = 0.0012 / (1.0012 - to_sun);
    vec3 blue = mix(vec3(0.05, 0.3, 0.9), vec3(0.7, 1.5, 2.2), low * low * low);
    return blue + sunlight * (2.5 * haze + 130.0 * glare * glare);
}

// 1 on a square's face and 0 in the joint around it. `blur` is a pixel's width, and all lengths are in squares.
float face(vec2 position, float joint, float blur) {
    vec2 inset = 0.5 - abs(fract(position) - 0.5);
    vec2 cover = mix(clamp((inset - joint) / blur + 0.5, 0.0, 1.0), vec2(1.0 - 2.0 * joint), min(blur, 1.0));
    return cover.x * cover.y;
}

vec3 tiles(vec2 position, float blur) {
    position *= tiles_per_metre;
    float shade = hash(floor(position));
    vec3 glaze = mix(vec3(0.13, 0.34, 0.48), vec3(0.26, 0.46, 0.52), shade);
    return mix(vec3(0.08, 0.2, 0.28), glaze, face(position, 0.025, blur * tiles_per_metre));
}

// How far a ray that starts inside the pool's outline goes before it leaves that.
float to_wall(vec3 from, vec3 direction) {
    vec2 distances = (1.0 - sign(direction.xz) * from.xz) / max(abs(direction.xz), 1e-6);
    return min(distances.x, distances.y);
}

// The tiles at a point of the floor or a wall, under the light that reaches it.
vec3 basin(vec3 point, bool on_floor, float blur) {
    bool faces_x = abs(point.x) > abs(point.z);
    vec2 on_tiles = on_floor ? point.xz : vec2(faces_x ? point.z : point.x, point.y - deck_height);
    vec3 normal = on_floor ? vec3(0, 1, 0) : faces_x ? vec3(-sign(point.x), 0, 0) : vec3(0, 0, -sign(point.z));

    // Back along the sunlight, to where it entered the water and where it passed the rim.
    vec3 to_sun = -refract(-sun, vec3(0, 1, 0), 1.0 / water_index);
    float depth = max(-point.y, 0.0);
    vec2 entry = point.xz + to_sun.xz * (depth / to_sun.y);
    vec2 rim = abs(entry + sun.xz * ((deck_height - max(point.y, 0.0)) / sun.y));
    float lit = 1.0 - smoothstep(0.985, 1.015, max(rim.x, rim.y));
    float focus = textureLod(caustics, entry * 0.5 + 0.5, 0.0).r;
    focus = mix(1.0, focus * focus * max_light, min(2.0 * depth / floor_depth, 1.0));

    vec3 light = skylight + sunlight * (lit * focus * max(dot(normal, to_sun), 0.0));
    return tiles(on_tiles, blur) * light * exp2(-absorption * depth);
}

// Slabs of dark stone, with a pale kerb.
vec3 deck(vec2 position, float blur) {
    float outward = max(abs(position.x), abs(position.y));
    float kerb = 1.0 - clamp((outward - 1.125) / blur + 0.5, 0.0, 1.0);
    vec2 slab = position * 4.0 + (kerb < 0.5 ? 0.5 : 0.0);
    vec3 stone = mix(vec3(0.045, 0.05, 0.06), vec3(0.62, 0.56, 0.47), kerb) * (0.85 + 0.25 * hash(floor(slab)));
    return stone * (0.45 + 0.55 * face(slab, 0.008, blur * 4.0)) / (0.7 + 0.25 * outward * outward);
}

vec3 inside_pool(vec3 ray, float blur) {
    vec3 surface = texelFetch(seen_surface, ivec2(gl_FragCoord.xy), 0).xyz;
    float to_water = (surface.y - eye.y) / ray.y;
    float to_dry_wall = to_wall(eye, ray);
    bool wet = to_water < to_dry_wall;
    vec3 point = eye + ray * min(to_water, to_dry_wall);

    vec3 normal = vec3(surface.x, sqrt(max(1.0 - dot(surface.xz, surface.xz), 0.0)), surface.z);
    vec3 refracted = refract(ray, normal, 1.0 / water_index);
    float to_floor = (floor_depth + point.y) / max(-refracted.y, 1e-3);
    float path = wet ? max(min(to_floor, to_wall(point, refracted)), 0.0) : 0.0;
    vec3 below = basin(point + refracted * path, wet && path == to_floor, blur * 1.5);
    below = mix(scattered, below, exp2(-absorption * path));

    vec3 reflected = reflect(ray, normal);
    bool sees_sky = point.y + reflected.y * to_wall(point, reflected) > deck_height;
    float grazing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0);
    float fresnel = 0.025 + 0.975 * grazing * grazing * grazing * grazing * grazing;
    return mix(below, sees_sky ? sky(reflected) : vec3(0.03, 0.08, 0.14), wet ? fresnel : 0.0);
}

void main() {
    vec3 ray = normalize(forward + (uv.x - 0.5) * across + (uv.y - 0.5) * upward);
    ray.y = min(ray.y, -1e-3);
    float to_deck = (deck_height - eye.y) / ray.y;
    vec2 on_deck = eye.xz + ray.xz * to_deck;
    float blur = to_deck * pixel_angle * inversesqrt(-ray.y);

    float open_water = clamp((1.0 - max(abs(on_deck.x), abs(on_deck.y))) / blur + 0.5, 0.0, 1.0);
    vec3 light = vec3(0.0);
    if (open_water < 1.0) light += (1.0 - open_water) * deck(on_deck, blur);
    if (open_water > 0.0) light += open_water * inside_pool(ray, blur);
    light += 0.3 * light.g * light.g;  // the brightest caustics burn to white, as on film
    colour = vec4(encode_srgb_fast(1.0 - exp2(-1.8 * light)), 1.0);
}
