// Fishing King in O(C * (M + R)).
//
// A shark on a side of n cells walks a loop of 2(n - 1) phases, the second half of which is the
// way back, so any move is one addition. With the sharks sorted largest first, the first to reach
// a cell is the one that stays. A shark that ends every move where it began just rests in a grid.
#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

struct Shark {
    int row, col, step, size, phase, period;
    bool vertical;

    void swim() {
        phase += step;
        if (phase >= period) phase -= period;
        (vertical ? row : col) = std::min(phase, period - phase);
    }
};

struct Cell {
    int resting_size = 0, last_taken = -1;
};

int number() {
    int byte = std::getchar(), value = 0;
    while (byte != EOF && byte < '0') byte = std::getchar();
    for (; byte >= '0'; byte = std::getchar()) value = 10 * value + (byte - '0');
    return value;
}

}  // namespace

int main() {
    const int rows = number(), cols = number(), count = number();
    std::vector<Cell> cells(rows * cols);
    std::vector<Shark> sharks;
    for (int i = 0; i < count; ++i) {
        const int row = number() - 1, col = number() - 1, speed = number(), d = number(), size = number();
        const bool vertical = d <= 2, backward = d == 1 || d == 4;
        const int place = vertical ? row : col, period = 2 * ((vertical ? rows : cols) - 1);
        const int step = speed % period, phase = backward ? (period - place) % period : place;
        if (step == 0) {
            cells[row * cols + col].resting_size = size;
        } else {
            sharks.push_back({row, col, step, size, phase, period, vertical});
        }
    }
    std::sort(sharks.begin(), sharks.end(),
              [](const Shark& a, const Shark& b) { return a.size > b.size; });

    long long total = 0;
    for (int angler = 0; angler < cols; ++angler) {
        int nearest = 0;
        while (nearest < rows && cells[nearest * cols + angler].resting_size == 0) ++nearest;
        const Shark* caught = nullptr;
        for (const Shark& shark : sharks) {
            if (shark.col == angler && shark.row < nearest) {
                caught = &shark;
                nearest = shark.row;
            }
        }
        if (caught) {
            total += caught->size;
        } else if (nearest < rows) {
            total += cells[nearest * cols + angler].resting_size;
            cells[nearest * cols + angler].resting_size = 0;
        }

        std::size_t survivors = 0;
        for (Shark& shark : sharks) {
            if (&shark == caught) continue;
            shark.swim();
            Cell& cell = cells[shark.row * cols + shark.col];
            if (cell.last_taken == angler || cell.resting_size > shark.size) continue;
            cell = Cell();
            cell.last_taken = angler;
            sharks[survivors++] = shark;
        }
        sharks.resize(survivors);
    }
    std::printf("%lld\n", total);
}
