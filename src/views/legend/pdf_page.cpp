#include "views/legend/pdf_page.hpp"

#include <cairo-ft.h>
#include <cairo-pdf.h>

#include <filesystem>
#include <map>
#include <memory>
#include <numbers>

#include "core/embedded.hpp"
#include "platform/shared_library.hpp"
#include "platform/system_fonts.hpp"
#include "warpglass/compute/error.hpp"

// cairo brings the X libraries with it, so it is not linked. Fonts go through the FreeType that it is linked to.
#define WARPGLASS_CAIRO(name) WARPGLASS_FUNCTION(cairo_library(), name)

namespace warpglass {
namespace {

const SharedLibrary& cairo_library() try {
    static const SharedLibrary library("libcairo.so.2");
    return library;
} catch (const Error&) {
    throw Error("a PDF needs the library cairo: install libcairo2, or save a PNG");
}

// cairo caches faces for as long as it likes, so none is ever freed.
class PdfFonts {
public:
    PdfFonts() {
        if (WARPGLASS_CAIRO(FT_Init_FreeType)(&library_) != 0) throw Error("FreeType cannot start");
        for (const Typeface typeface : {Typeface::regular, Typeface::bold}) {
            const std::string_view file = embedded_file(typeface == Typeface::bold ? "fonts/bold" : "fonts/regular");
            Font& font = built_in_.at(static_cast<std::size_t>(typeface));
            if (WARPGLASS_CAIRO(FT_New_Memory_Face)(library_, reinterpret_cast<const FT_Byte*>(file.data()),
                                                    std::ssize(file), 0, &font.face) != 0)
                throw Error("FreeType cannot read the built-in font");
            font.for_cairo = WARPGLASS_CAIRO(cairo_ft_font_face_create_for_ft_face)(font.face, 0);
        }
    }

    cairo_font_face_t* with(char32_t letter, Typeface typeface) {
        const Font& own = built_in_.at(static_cast<std::size_t>(typeface));
        const auto file = WARPGLASS_CAIRO(FT_Get_Char_Index)(own.face, letter) != 0
                              ? std::nullopt
                              : platform::system_font_for(letter, typeface == Typeface::bold);
        if (!file) return own.for_cairo;
        Font& font = of_system_[*file];
        if (font.face == nullptr &&
            WARPGLASS_CAIRO(FT_New_Face)(library_, file->path.c_str(), file->index, &font.face) == 0)
            font.for_cairo = WARPGLASS_CAIRO(cairo_ft_font_face_create_for_ft_face)(font.face, 0);
        return font.for_cairo != nullptr ? font.for_cairo : own.for_cairo;
    }

private:
    struct Font {
        FT_Face face = nullptr;
        cairo_font_face_t* for_cairo = nullptr;
    };

    FT_Library library_ = nullptr;
    std::array<Font, 2> built_in_;
    std::map<platform::FontFile, Font> of_system_;
};

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

void draw_picture(cairo_t* page, Size size, std::span<const uchar4> pixels) {
    const Surface image(WARPGLASS_CAIRO(cairo_image_surface_create)(CAIRO_FORMAT_RGB24, size.width, size.height),
                        WARPGLASS_CAIRO(cairo_surface_destroy));
    auto* words = reinterpret_cast<std::uint32_t*>(WARPGLASS_CAIRO(cairo_image_surface_get_data)(image.get()));
    if (words == nullptr) throw OutOfMemory("there is no memory for the picture of a PDF");
    for (const uchar4 pixel : pixels) *words++ = pixel.x << 16 | pixel.y << 8 | pixel.z;
    WARPGLASS_CAIRO(cairo_surface_mark_dirty)(image.get());
    WARPGLASS_CAIRO(cairo_set_source_surface)(page, image.get(), 0, 0);
    WARPGLASS_CAIRO(cairo_paint)(page);
}

void draw_text(cairo_t* page, const Overlay::Text& text) {
    static PdfFonts fonts;
    std::vector<std::pair<cairo_font_face_t*, std::u32string>> runs;
    for (const char32_t letter : text.letters) {
        cairo_font_face_t* font = fonts.with(letter, text.style.typeface);
        if (runs.empty() || runs.back().first != font) runs.emplace_back(font, U"");
        runs.back().second += letter;
    }
    WARPGLASS_CAIRO(cairo_set_font_size)(page, text.pixels_per_em);
    WARPGLASS_CAIRO(cairo_translate)(page, text.position.x, text.position.y);
    if (text.style.runs_up) WARPGLASS_CAIRO(cairo_rotate)(page, -std::numbers::pi / 2);
    double width = 0;
    for (const auto& [font, letters] : runs) {
        cairo_text_extents_t extents{};
        WARPGLASS_CAIRO(cairo_set_font_face)(page, font);
        WARPGLASS_CAIRO(cairo_text_extents)(page, std::filesystem::path(letters).c_str(), &extents);
        width += extents.x_advance;
    }
    WARPGLASS_CAIRO(cairo_move_to)
    (page, -text.style.anchor.x * width, (1 - text.style.anchor.y) * capital_height * text.pixels_per_em);
    for (const auto& [font, letters] : runs) {
        WARPGLASS_CAIRO(cairo_set_font_face)(page, font);
        WARPGLASS_CAIRO(cairo_show_text)(page, std::filesystem::path(letters).c_str());
    }
}

// The text is null unless the shape is its first glyph.
void draw_shape(cairo_t* page, const Overlay::Primitive& shape, const Overlay::Text* text) {
    const auto form = static_cast<Overlay::Form>(shape.form);
    if (text == nullptr && (form >= Overlay::Form::glyph || shape.is_gradient())) return;
    const glm::vec4 area = shape.area, ends = shape.ends;
    WARPGLASS_CAIRO(cairo_save)(page);
    WARPGLASS_CAIRO(cairo_new_path)(page);
    WARPGLASS_CAIRO(cairo_translate)(page, area.x, area.y);
    WARPGLASS_CAIRO(cairo_rectangle)(page, 0, 0, area.z - area.x, area.w - area.y);
    WARPGLASS_CAIRO(cairo_clip)(page);
    WARPGLASS_CAIRO(cairo_set_source_rgba)(page, shape.first.r, shape.first.g, shape.first.b, shape.first.a);
    if (text != nullptr) {
        draw_text(page, *text);
    } else if (form == Overlay::Form::rectangle) {
        WARPGLASS_CAIRO(cairo_rectangle)(page, ends.x, ends.y, ends.z - ends.x, ends.w - ends.y);
        WARPGLASS_CAIRO(cairo_fill)(page);
    } else {
        WARPGLASS_CAIRO(cairo_set_line_cap)(page, CAIRO_LINE_CAP_ROUND);
        WARPGLASS_CAIRO(cairo_set_line_width)(page, 2 * shape.detail.x);
        WARPGLASS_CAIRO(cairo_move_to)(page, ends.x, ends.y);
        WARPGLASS_CAIRO(cairo_line_to)(page, ends.z, ends.w);
        WARPGLASS_CAIRO(cairo_stroke)(page);
    }
    WARPGLASS_CAIRO(cairo_restore)(page);
}

}  // namespace

std::string encode_pdf(Size size, std::span<const uchar4> pixels, const Overlay& overlay, double pixels_per_inch) {
    std::string bytes;
    const cairo_write_func_t append = [](void* to, const unsigned char* data, unsigned length) {
        try {
            static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(data), length);
            return CAIRO_STATUS_SUCCESS;
        } catch (const std::bad_alloc&) {
            return CAIRO_STATUS_NO_MEMORY;
        }
    };
    const double points_per_pixel = 72 / pixels_per_inch;
    const Surface surface(WARPGLASS_CAIRO(cairo_pdf_surface_create_for_stream)(
                              append, &bytes, size.width * points_per_pixel, size.height * points_per_pixel),
                          WARPGLASS_CAIRO(cairo_surface_destroy));
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> page(WARPGLASS_CAIRO(cairo_create)(surface.get()),
                                                                  WARPGLASS_CAIRO(cairo_destroy));
    WARPGLASS_CAIRO(cairo_scale)(page.get(), points_per_pixel, points_per_pixel);
    draw_picture(page.get(), size, pixels);
    auto text = overlay.texts().begin();
    for (std::size_t index = 0; index < overlay.shapes().size(); ++index)
        draw_shape(page.get(), overlay.shapes()[index],
                   text != overlay.texts().end() && text->first_shape == index ? &*text++ : nullptr);

    const cairo_status_t drawn = WARPGLASS_CAIRO(cairo_status)(page.get());
    WARPGLASS_CAIRO(cairo_surface_finish)(surface.get());
    const cairo_status_t status =
        drawn != CAIRO_STATUS_SUCCESS ? drawn : WARPGLASS_CAIRO(cairo_surface_status)(surface.get());
    if (status != CAIRO_STATUS_SUCCESS)
        throw Error(std::string("cairo cannot write the PDF: ") + WARPGLASS_CAIRO(cairo_status_to_string)(status));
    return bytes;
}

}  // namespace warpglass
