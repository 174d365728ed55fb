"""A job with no kernels, for testing what all jobs share."""

from django.db import models

from arena.jobs.models import Job


class Sum(Job):
    """Adds up 0, 1, 2... one number a slice, or all of them as batches."""

    count = models.IntegerField(default=3)
    in_batches = models.BooleanField(default=False)
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)

    def restore(self):
        return {"done": self.done, "total": self.total}

    def step(self, state):
        state["total"] += state["done"]
        state["done"] += 1

    def work(self, slice):
        state = slice.recall(self.restore)
        if slice.results:
            state.update(done=self.count, total=sum(map(int, slice.results)))
        elif not self.in_batches:
            self.step(state)
        with slice.commit():
            self.done, self.total = state["done"], state["total"]
            self.progress = self.done / self.count
            self.save()
            if self.done == self.count:
                slice.finish()
            elif self.in_batches:
                slice.spread(self.count)

    def work_batch(self, slice, index):
        return str(index).encode()
