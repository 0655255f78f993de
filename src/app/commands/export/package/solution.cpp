// Fishing King in O(C * (M + R * C)).
//
// A shark on a side of n cells walks a loop of 2(n - 1) phases, the second half of which is the
// way back, so any move is one addition. With the sharks sorted largest first, the first to reach
// a cell is the one that stays.
#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

struct Shark {
    int row, col, speed, size, phase, period;
    bool vertical;

    void swim() {
        phase = (phase + speed) % period;
        (vertical ? row : col) = std::min(phase, period - phase);
    }
};

}  // namespace

int main() {
    int rows = 0, cols = 0, count = 0;
    if (std::scanf("%d %d %d", &rows, &cols, &count) != 3) return 1;
    std::vector<Shark> sharks;
    for (int i = 0; i < count; ++i) {
        int r = 0, c = 0, s = 0, d = 0, z = 0;
        if (std::scanf("%d %d %d %d %d", &r, &c, &s, &d, &z) != 5) return 1;
        const bool vertical = d <= 2, backward = d == 1 || d == 4;
        const int place = (vertical ? r : c) - 1, period = 2 * ((vertical ? rows : cols) - 1);
        sharks.push_back({r - 1, c - 1, s, z, backward ? period - place : place, period, vertical});
    }
    std::sort(sharks.begin(), sharks.end(),
              [](const Shark& a, const Shark& b) { return a.size > b.size; });

    int total = 0;
    for (int angler = 0; angler < cols; ++angler) {
        const Shark* caught = nullptr;
        for (const Shark& shark : sharks) {
            if (shark.col == angler && (!caught || shark.row < caught->row)) caught = &shark;
        }
        if (caught) total += caught->size;

        std::vector<char> taken(rows * cols);
        std::vector<Shark> survivors;
        for (Shark& shark : sharks) {
            if (&shark == caught) continue;
            shark.swim();
            char& cell = taken[shark.row * cols + shark.col];
            if (!cell) survivors.push_back(shark);
            cell = 1;
        }
        sharks.swap(survivors);
    }
    std::printf("%d\n", total);
}
