/* A solution with one common mistake, to try `fishking judge` on. It passes the four samples. */
#include <stdio.h>
#include <string.h>

typedef struct {
    int speed, direction, size;
} Shark;

static Shark sea[101][101], next[101][101];

int main(void) {
    static const int down[] = {0, -1, 1, 0, 0}, right[] = {0, 0, 0, 1, -1}, back[] = {0, 2, 1, 4, 3};
    int rows = 0, cols = 0, count = 0, total = 0;
    if (scanf("%d %d %d", &rows, &cols, &count) != 3) return 1;
    while (count--) {
        int r = 0, c = 0, s = 0, d = 0, z = 0;
        if (scanf("%d %d %d %d %d", &r, &c, &s, &d, &z) != 5) return 1;
        sea[r][c] = (Shark){s % (2 * ((d <= 2 ? rows : cols) - 1)), d, z};
    }
    for (int angler = 1; angler <= cols; ++angler) {
        int depth = 1;
        while (depth < rows && !sea[depth][angler].size) ++depth;
        total += sea[depth][angler].size;
        sea[depth][angler].size = 0;

        memset(next, 0, sizeof next);
        for (int cell = 0; cell < rows * cols; ++cell) {
            int r = cell / cols + 1, c = cell % cols + 1;
            Shark shark = sea[r][c];
            if (!shark.size) continue;
            for (int step = 0; step < shark.speed; ++step) {
                int to_r = r + down[shark.direction], to_c = c + right[shark.direction];
                if (to_r < 1 || to_r > rows || to_c < 1 || to_c > cols) shark.direction = back[shark.direction];
                r += down[shark.direction];
                c += right[shark.direction];
            }
            /* The mistake: the winner takes the cell, but keeps the loser's speed. */
            if (next[r][c].size > shark.size) continue;
            if (next[r][c].size) shark.speed = next[r][c].speed;
            next[r][c] = shark;
        }
        memcpy(sea, next, sizeof sea);
    }
    printf("%d\n", total);
    return 0;
}
