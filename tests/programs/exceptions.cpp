// flags: -O2
// flags: -O0
// flags: -Os -g
// flags(aarch64): -O2 -mbranch-protection=standard -fstack-protector-strong
#include <array>
#include <cstdio>
#include <stdexcept>

namespace {

struct Noisy {
    explicit Noisy(int number) : number(number) {
    }
    ~Noisy() {
        std::printf("leaving %d\n", number);
    }
    int number;
};

struct Large {
    std::array<long, 6> words;
};

[[gnu::noinline]] short narrow_or_throw(int kind) {
    if (kind == 1)
        throw 17;
    if (kind == 2)
        throw std::runtime_error("second");
    if (kind == 3)
        throw 2.5;
    return static_cast<short>(-kind);
}

[[gnu::noinline]] Large with_stack_arguments(int a, int b, int c, int d, int e, int f, int g, int h, int kind,
                                             double i) {
    return {{a + b, c + d, e + f, g + h, narrow_or_throw(kind), static_cast<long>(i)}};
}

/* `stage` and `scaled` reach the handlers in registers, with a different value from each call. */
[[gnu::noinline]] long handles(int first, int second, float factor) {
    long stage = first * 3L + 1;
    float scaled = factor * 3;
    try {
        Noisy guard(first);
        stage += narrow_or_throw(first);
        scaled += 1;
        stage = stage * 5 + with_stack_arguments(1, 2, 3, 4, 5, 6, 7, first, second, factor).words[4];
    } catch (int thrown) {
        return stage + thrown + static_cast<long>(scaled);
    } catch (const std::exception &error) {
        std::puts(error.what());
        return -stage;
    }
    return stage;
}

} // namespace

int main() {
    for (int i = 0; i < 25; i++) {
        try {
            std::printf("%ld\n", handles(i / 5, i % 5, static_cast<float>(i)));
        } catch (...) {
            std::printf("escaped at %d\n", i);
        }
    }
    return 0;
}
