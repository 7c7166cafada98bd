// OpenGL draws a triangle, and a kernel measures its area.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

#include <cstdio>
#include <numeric>
#include <warpglass/warpglass.hpp>

constexpr int side = 512;

struct CountLitPixels {
    warpglass::ImageView<uchar4> image;
    int* counts;

    WARPGLASS_HD void operator()(std::size_t row) const {
        for (int x = 0; x < side; ++x) counts[row] += image.load(x, static_cast<int>(row)).x > 0;
    }
};

void run() {
    GLuint texture = 0, framebuffer = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, side, side);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, side, side);
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_TRIANGLES);
    glVertex2f(-1, -1), glVertex2f(1, -1), glVertex2f(0, 1);
    glEnd();

    warpglass::Interop interop;
    warpglass::Stream stream(interop.device());
    warpglass::Array<int> counts(stream, side);
    auto rendered = warpglass::Image<uchar4>::adopt(interop, texture);
    {
        auto frame = interop.map(stream.handle(), warpglass::read_only(rendered));
        warpglass::for_each(stream, side, CountLitPixels{frame[rendered], counts.data()});
    }
    const std::vector<int> rows = counts.download(stream);
    std::printf("the triangle covers %.3f of the picture\n", std::reduce(rows.begin(), rows.end(), 0.0) / side / side);
}

int main() try {
    if (!glfwInit()) return 1;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    run();
    glfwTerminate();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
