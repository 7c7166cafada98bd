// A render loop in the style of the OptiX samples, with a plain kernel where they call optixLaunch.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

#include <cstdio>
#include <cstdlib>

#include "output_buffer.hpp"

struct Launch {
    uchar4* pixels;
    warpglass::Size size;

    WARPGLASS_HD void operator()(int x, int y) const {
        using Byte = unsigned char;
        pixels[y * size.width + x] = {Byte(255 * x / size.width), Byte(255 * y / size.height), 160, 255};
    }
};

void run(GLFWwindow* window, long frames) {
    OutputBuffer<uchar4> output(std::nullopt, 1, 1);
    if (output.device().is_cuda()) output.setDevice(0);
    warpglass::Stream stream(output.device());
    output.setStream(stream.handle());

    for (long count = 0; count != frames && !glfwWindowShouldClose(window); ++count) {
        warpglass::Size size;
        glfwGetFramebufferSize(window, &size.width, &size.height);
        output.resize(size.width, size.height);

        warpglass::for_each(stream, size, Launch{output.map(), size});
        output.unmap();

        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, output.getPBO());
        glDrawPixels(output.width(), output.height(), GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    const uchar4 middle = output.getHostPointer()[output.height() / 2 * output.width() + output.width() / 2];
    std::printf("the middle pixel is %d %d %d\n", middle.x, middle.y, middle.z);
}

int main(int argc, char** argv) {
    GLFWwindow* window = glfwInit() ? glfwCreateWindow(800, 600, "Output buffer", nullptr, nullptr) : nullptr;
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    run(window, argc > 1 ? std::atol(argv[1]) : -1);
    glfwTerminate();
}
