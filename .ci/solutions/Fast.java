// A full solution whose file is not named after its class.
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

class Main {
    private static final InputStream INPUT = new BufferedInputStream(System.in);

    private static int next() throws IOException {
        int value = 0;
        for (int digit = INPUT.read(); digit >= '0'; digit = INPUT.read()) {
            value = 10 * value + digit - '0';
        }
        return value;
    }

    public static void main(String[] arguments) throws IOException {
        int rows = next();
        int cols = next();
        int count = next();
        // Each shark is its row, column, speed, direction and size.
        int[][] sharks = new int[count][];
        for (int id = 0; id < count; id++) {
            sharks[id] = new int[] {next() - 1, next() - 1, next(), next(), next()};
        }
        boolean[] isGone = new boolean[count];
        long total = 0;
        for (int second = 0; second < cols; second++) {
            int[] occupant = new int[rows * cols];
            for (int id = 0; id < count; id++) {
                if (isGone[id]) {
                    continue;
                }
                int cell = cellOf(sharks[id], second, rows, cols);
                int rival = occupant[cell] - 1;
                if (rival >= 0 && sharks[rival][4] > sharks[id][4]) {
                    isGone[id] = true;
                    continue;
                }
                if (rival >= 0) {
                    isGone[rival] = true;
                }
                occupant[cell] = id + 1;
            }
            for (int row = 0; row < rows; row++) {
                int id = occupant[row * cols + second] - 1;
                if (id >= 0) {
                    total += sharks[id][4];
                    isGone[id] = true;
                    break;
                }
            }
        }
        System.out.println(total);
    }

    private static int cellOf(int[] shark, int second, int rows, int cols) {
        long distance = (long) shark[2] * second * (shark[3] == 2 || shark[3] == 3 ? 1 : -1);
        if (shark[3] <= 2) {
            return fold(shark[0] + distance, rows) * cols + shark[1];
        }
        return shark[0] * cols + fold(shark[1] + distance, cols);
    }

    private static int fold(long position, int side) {
        int phase = Math.floorMod(position, 2 * (side - 1));
        return Math.min(phase, 2 * (side - 1) - phase);
    }
}
