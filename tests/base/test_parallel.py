import threading
import time

import pytest

from smt.base import parallel


def slow_square(n, pause):
    time.sleep(pause * (n % 2 == 0))
    return n * n


def test_results_come_in_order_and_input_is_taken_as_they_are():
    taken = []
    items = (taken.append(n) or n for n in range(40))
    with parallel.workers(3):
        results = parallel.run(slow_square, items, 0.002, wave=2)
        first = next(results)
        assert len(taken) == 6
        assert [first, *results] == [n * n for n in range(40)]


def test_a_task_need_not_wait_for_the_wave_before_it():
    third_has_run = threading.Event()

    def task(n):
        if n == 2:
            third_has_run.set()
        return n != 1 or third_has_run.wait(60)

    with parallel.workers(2):
        assert all(parallel.run(task, range(4), wave=1))


def test_a_task_that_fails_does_so_in_its_turn():
    with parallel.workers(2):
        results = parallel.run(lambda n: 6 // n, [3, 2, 0, 1])
        assert [next(results), next(results)] == [2, 3]
        with pytest.raises(ZeroDivisionError):
            next(results)
