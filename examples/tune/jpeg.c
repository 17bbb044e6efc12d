/* jpeg PICTURE: converts a PNG file to JPEG, with stb_image and stb_image_write. */
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

int main(int count, char **words) {
    int width;
    int height;
    unsigned char *pixels = count == 2 ? stbi_load(words[1], &width, &height, NULL, 3) : NULL;
    return !pixels || !stbi_write_jpg("/dev/stdout", width, height, 3, pixels, 85);
}
