// Marches a ray through a layer of clouds for each texel of the sky. Lengths are in kilometres.
#include "ocean/daylight.glsl"

in vec2 uv;
out vec4 sky;  // the light, and how much of the sun's disc would show

layout(binding = 0) uniform sampler3D billows;
uniform float clouds;

const float earth_radius = 4000.0;
const float cloud_base = 1.1;
const float cloud_depth = 1.3;
const float extinction = 14.0;
const float firmness = STEPS > 16 ? 9.0 : 4.0;  // long strides need soft edges

// Henyey and Greenstein's phase function, with a mean of 1.
float scattering(float cosine, float forwardness) {
    float spread = 1.0 + forwardness * (forwardness - 2.0 * cosine);
    return (1.0 - forwardness * forwardness) / (spread * sqrt(spread));
}

vec3 clear_sky(vec3 ray) {
    float cosine = dot(ray, sun);
    float low = exp(-9.0 * ray.y);
    vec3 air = mix(zenith, horizon, 0.7 * low + 0.3 * exp(-2.5 * ray.y));
    // Under a low sun, the horizon on its side takes its colour.
    float glow = exp(-13.0 * ray.y - 2.5 * sun.y) * (0.15 + 0.85 * exp(4.0 * (cosine - 1.0))) * sunshine;
    air = mix(air, sunlight * vec3(1.9, 1.6, 1.3) + vec3(0.05, 0.07, 0.03), glow);
    float halo = 0.012 * scattering(cosine, 0.75) * (0.15 + 1.5 * low) + 0.0022 * scattering(cosine, 0.95);
    return air + mix(sqrt(sunlight), sunlight, low) * halo * (0.15 + 0.85 * sunshine);
}

float altitude(vec3 point) {
    return point.y + dot(point.xz, point.xz) / (2.0 * earth_radius);
}

float distance_to(float height, vec3 ray) {
    return 2.0 * height / (ray.y + sqrt(ray.y * ray.y + 2.0 * height / earth_radius));
}

float billow(vec3 place) {
    return 0.5 - textureLod(billows, place, 0.0).r;
}

// Positive inside a cloud, and more negative the farther from one.
float cloudiness(vec3 point, float cover) {
    float height = (altitude(point) - cloud_base) / cloud_depth;
    vec3 place = vec3(0.8 * point.x + 0.6 * point.z, height * cloud_depth, 0.8 * point.z - 0.6 * point.x);
    float shape = cover + 0.8 * billow(vec3(point.xz / 41.0, 0.3)) + billow(place / 9.0);
    shape -= 0.3 * height * height + 0.25 * max(1.0 - 8.0 * height, 0.0) + max(height - 0.85, 0.0) * 3.0;
    if (shape < -0.15) return shape;
    shape += 0.36 * billow(place / 1.9);
    if (STEPS > 16) shape += 0.17 * billow(place.zxy / 0.61) + 0.08 * billow(place.yzx / 0.23);
    return shape;
}

float cloud(vec3 point, float cover) {
    return clamp(firmness * cloudiness(point, cover), 0.0, 1.0);
}

// High, thin streaks.
float cirrus(vec3 ray) {
    vec2 place = ray.xz * distance_to(7.0, ray);
    place = vec2(0.8 * place.x + 0.6 * place.y, 0.8 * place.y - 0.6 * place.x);
    place.x += 9.0 * billow(vec3(place / 130.0, 0.6));
    float streaks = billow(vec3(place / vec2(70.0, 170.0), 0.1)) + 0.5 * billow(vec3(place / vec2(11.0, 47.0), 0.8)) +
                    0.25 * billow(vec3(place / vec2(3.1, 7.0), 0.4));
    return smoothstep(-0.05, 0.5, streaks) * smoothstep(0.02, 0.2, ray.y) * min(clouds, 0.4);
}

void main() {
    vec2 disc = (uv - 0.5) / sky_radius;
    disc /= max(length(disc), 1.0);
    vec3 ray = vec3(2.0 * disc.x, max(1.0 - dot(disc, disc), 0.0), 2.0 * disc.y) / (1.0 + dot(disc, disc));
    float cosine = dot(ray, sun);
    vec3 air = clear_sky(ray);
    vec3 behind = mix(air, sunlight * (0.4 + 0.04 * scattering(cosine, 0.65)) + zenith, cirrus(ray) * sunshine);

    // The clouds part a little around the sun, since it shines on the sea.
    float cover = 0.62 * clouds - 0.42 - (clouds == 0.0 ? 1.0 : 0.0) - 0.22 * sunshine * exp(90.0 * (cosine - 1.0));
    ivec2 parity = ivec2(gl_FragCoord.xy) & 1;
    float jitter = 0.25 * float(2 * (parity.x ^ parity.y) + parity.y);
    float growth = 0.45 / STEPS;
    float along = distance_to(cloud_base, ray) * (1.0 + growth * jitter);
    float end = distance_to(cloud_base + cloud_depth, ray);
    vec3 direct = sunlight * (0.75 + 0.17 * scattering(cosine, 0.7)) * (0.3 + 0.7 * sunshine);
    vec3 light = vec3(0.0);
    float clear = 1.0;
    for (int i = 0; i < 2 * STEPS && along < end && clear > 0.01; ++i) {
        vec3 point = ray * along;
        float stride = along * growth;
        float inside = cloudiness(point, cover);
        // Clear air is crossed in several strides at once.
        along *= pow(1.0 + growth, 1.0 + floor(clamp(-(inside + 0.06) / stride, 0.0, 8.0)));
        if (inside <= 0.0) continue;
        float density = min(firmness * inside, 1.0);
        float shade = 0.1 * cloud(point + 0.06 * sun, cover) + 0.25 * cloud(point + 0.24 * sun, cover) +
                      0.5 * cloud(point + 0.65 * sun, cover);
        float above = cloud(point + vec3(0.0, 0.15, 0.0), cover) + cloud(point + vec3(0.0, 0.5, 0.0), cover);
        // Light that has been scattered many times reaches deeper.
        vec3 lit = direct * (exp(-extinction * shade) + 0.45 * exp(-0.25 * extinction * shade));
        lit += (0.3 * zenith + 0.3 * horizon) * (1.0 - 0.3 * above);
        float caught = clear * (1.0 - exp(-extinction * density * stride));
        light += caught * mix(air, lit, exp(-along / 50.0));
        clear -= caught;
    }
    clear = max(clear - 0.01, 0.0);
    sky = vec4(light + clear * behind, clear);
}
