// A kernel paints an image in every frame, and OpenGL shows it. An argument limits the number of frames.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

#include <cmath>
#include <cstdlib>
#include <warpglass/warpglass.hpp>

struct Rings {
    float time;

    WARPGLASS_HD uchar4 operator()(int x, int y) const {
        const float waves =
            sinf(hypotf(x - 280.0F, y - 300.0F) / 9 - time) + sinf(hypotf(x - 520.0F, y - 300.0F) / 9 - time);
        const auto level = [waves](float gain) { return static_cast<unsigned char>(gain * waves * waves / 4); };
        return {level(70), level(215), level(255), 255};
    }
};

void run(GLFWwindow* window, long frames) {
    warpglass::Interop interop({.mode = warpglass::Mode::interop});  // a mapped PBO; leave it out for the fastest
    warpglass::Stream stream(interop.device());
    warpglass::Image<uchar4> picture(interop, {800, 600});

    GLuint source = 0;
    glCreateFramebuffers(1, &source);
    for (long count = 0; count != frames && !glfwWindowShouldClose(window); ++count) {
        {
            auto frame = interop.map(stream.handle(), picture);  // unmapped at the brace
            warpglass::generate(stream, frame[picture], Rings{count / 10.0F});
        }
        glNamedFramebufferTexture(source, GL_COLOR_ATTACHMENT0, picture.texture(), 0);
        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        glBlitNamedFramebuffer(source, 0, 0, 0, 800, 600, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}

int main(int argc, char** argv) {
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(800, 600, "Image", nullptr, nullptr) : nullptr;
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    run(window, argc > 1 ? std::atol(argv[1]) : -1);  // the library's objects must go before the context
    glfwTerminate();
}
