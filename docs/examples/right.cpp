// Right, and fast at any speed, since a whole round trip brings a shark back as it was.
#include <algorithm>
#include <cstdio>
#include <vector>

struct Swimmer {
    int row, col, speed, direction, size;
};

// Moves along one side, whose cells are 0 to `last`, and turns round at its ends.
void swim(int& place, bool& forward, int distance, int last) {
    const int round_trip = 2 * last;
    const int phase = ((forward ? place : round_trip - place) + distance % round_trip) % round_trip;
    forward = phase <= last;
    place = forward ? phase : round_trip - phase;
}

int main() {
    int rows = 0, cols = 0, count = 0;
    if (std::scanf("%d %d %d", &rows, &cols, &count) != 3) return 1;
    std::vector<Swimmer> sharks(count);
    for (Swimmer& s : sharks) {
        if (std::scanf("%d %d %d %d %d", &s.row, &s.col, &s.speed, &s.direction, &s.size) != 5) return 1;
        --s.row;
        --s.col;
    }
    // The first shark to reach a cell is then the one that stays.
    std::sort(sharks.begin(), sharks.end(), [](const Swimmer& a, const Swimmer& b) { return a.size > b.size; });

    long long total = 0;
    std::vector<int> taken_at(rows * cols, -1);
    for (int angler = 0; angler < cols; ++angler) {
        int nearest = rows;
        for (const Swimmer& s : sharks) {
            if (s.col == angler) nearest = std::min(nearest, s.row);
        }
        std::vector<Swimmer> survivors;
        for (Swimmer s : sharks) {
            if (s.col == angler && s.row == nearest) {
                total += s.size;
                continue;
            }
            const bool vertical = s.direction <= 2;
            bool forward = s.direction == 2 || s.direction == 3;
            swim(vertical ? s.row : s.col, forward, s.speed, (vertical ? rows : cols) - 1);
            s.direction = vertical ? (forward ? 2 : 1) : (forward ? 3 : 4);
            if (taken_at[s.row * cols + s.col] == angler) continue;
            taken_at[s.row * cols + s.col] = angler;
            survivors.push_back(s);
        }
        sharks.swap(survivors);
    }
    std::printf("%lld\n", total);
}
