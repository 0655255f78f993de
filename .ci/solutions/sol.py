"""A full solution of two files, whose entry point is not the first by name."""

from helper import total_caught

rows, cols, count = map(int, input().split())
print(total_caught(rows, cols, [list(map(int, input().split())) for _ in range(count)]))
