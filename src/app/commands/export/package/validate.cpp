// Exits 42 if standard input is a valid case of Fishing King, and 43 if it is not.
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

namespace {

int line = 1;

[[noreturn]] void refuse(const char* subject, const char* fault) {
    std::fprintf(stderr, "line %d: %s %s\n", line, subject, fault);
    std::exit(43);
}

// Reads a number with no sign or leading zero, and the one byte that must follow it.
int number(const char* name, int low, int high, char terminator) {
    int value = 0, digits = 0, byte = std::getchar();
    for (; byte >= '0' && byte <= '9'; byte = std::getchar(), ++digits) {
        if (digits > 0 && value == 0) refuse(name, "has a leading zero");
        value = 10 * value + (byte - '0');
        if (value > high) refuse(name, "is too large");
    }
    if (digits == 0) refuse(name, "is missing");
    if (value < low) refuse(name, "is too small");
    if (byte != terminator) refuse(name, terminator == ' ' ? "needs a space after it" : "must end its line");
    return value;
}

}  // namespace

int main() {
    const int rows = number("R", 2, 100, ' ');
    const int cols = number("C", 2, 100, ' ');
    const int count = number("M", 0, rows * cols, '\n');
    std::set<std::pair<int, int>> cells;
    std::set<int> sizes;
    for (line = 2; line <= count + 1; ++line) {
        const int row = number("r", 1, rows, ' ');
        const int col = number("c", 1, cols, ' ');
        number("s", 0, 1000, ' ');
        number("d", 1, 4, ' ');
        const int size = number("z", 1, 10000, '\n');
        if (!cells.insert({row, col}).second) refuse("the cell", "is already taken");
        if (!sizes.insert(size).second) refuse("the size", "is already taken");
    }
    if (std::getchar() != EOF) refuse("the input", "goes on after the last shark");
    return 42;
}
