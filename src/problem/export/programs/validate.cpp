// Exits 42 if standard input is a valid case of Fishing King, and 43 if it is not.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_set>
#include <vector>

namespace {

struct Span {
    long long low, high;
};

const Span ROWS = {2, 100};
const Span COLS = {2, 100};
const Span SHARKS = {0, 10000};
const Span SPEED = {0, 1000};
const Span SIZE = {1, 10000};

int line = 1;

[[noreturn]] void refuse(const char* subject, const char* fault) {
    std::fprintf(stderr, "line %d: %s %s\n", line, subject, fault);
    std::exit(43);
}

// Reads a number with no sign or leading zero, and the one byte that must follow it.
int number(const char* name, Span span, char terminator) {
    long long value = 0;
    int digits = 0, byte = std::getchar();
    for (; byte >= '0' && byte <= '9'; byte = std::getchar(), ++digits) {
        if (digits > 0 && value == 0) refuse(name, "has a leading zero");
        value = 10 * value + (byte - '0');
        if (value > span.high) refuse(name, "is too large");
    }
    if (digits == 0) refuse(name, "is missing");
    if (value < span.low) refuse(name, "is too small");
    if (byte != terminator) refuse(name, terminator == ' ' ? "needs a space after it" : "must end its line");
    return static_cast<int>(value);
}

}  // namespace

int main() {
    const int rows = number("R", ROWS, ' ');
    const int cols = number("C", COLS, ' ');
    const int count = number("M", {SHARKS.low, std::min(SHARKS.high, 1LL * rows * cols)}, '\n');
    std::vector<char> cells(rows * cols);
    std::unordered_set<int> sizes;
    for (line = 2; line <= count + 1; ++line) {
        const int row = number("r", {1, rows}, ' ');
        const int col = number("c", {1, cols}, ' ');
        number("s", SPEED, ' ');
        number("d", {1, 4}, ' ');
        const int size = number("z", SIZE, '\n');
        if (cells[(row - 1) * cols + col - 1]++) refuse("the cell", "is already taken");
        if (!sizes.insert(size).second) refuse("the size", "is already taken");
    }
    if (std::getchar() != EOF) refuse("the input", "goes on after the last shark");
    return 42;
}
