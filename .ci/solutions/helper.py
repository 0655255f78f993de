"""The simulation that sol.py imports."""


def total_caught(rows: int, cols: int, sharks: list[list[int]]) -> int:
    down = [min(phase, 2 * rows - 2 - phase) * cols for phase in range(2 * rows - 2)]
    across = [min(phase, 2 * cols - 2 - phase) for phase in range(2 * cols - 2)]
    # Each shark is its size, fixed offset, first phase, step, and table of offsets by phase.
    alive = []
    for row, col, speed, direction, size in sharks:
        step = speed if direction in (2, 3) else -speed
        if direction <= 2:
            alive.append((size, col - 1, row - 1, step % len(down), down))
        else:
            alive.append((size, (row - 1) * cols, col - 1, step % len(across), across))
    total = 0
    for second in range(cols):
        # The largest shark is written last, so it keeps the cell.
        alive.sort()
        board = {own[1] + own[4][(own[2] + own[3] * second) % len(own[4])]: own for own in alive}
        caught = next((cell for cell in range(second, rows * cols, cols) if cell in board), None)
        if caught is not None:
            total += board.pop(caught)[0]
        alive = list(board.values())
    return total
