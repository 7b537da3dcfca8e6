export const pythonFixtures: Record<string, [fixture: string, others?: Record<string, string[]>]> = {
  "knows the members of an enumeration and of a TypedDict, a NewType, and what __new__ makes": [
    `
    // file: kinds.py
    import enum
    from typing import NewType, TypedDict
    class Color(enum.Enum):
        RED = 1
        def «=paint»paint(self): ...
    class Job:
        def «=run»run(self): ...
        def __mod__(self, other) -> "Job": ...
    class Entry(TypedDict):
        job: Job
    class Dated(Entry): ...
    Urgent = NewType("Urgent", Job)
    def work(entry: Dated, urgent: Urgent):
        Color.RED.«paint»paint()
        for color in Color:
            color.«paint»paint()
        entry["job"].«run»run()
        (urgent % 2).«run»run()
        object.__new__(Job).«run»run()`,
  ],
  "finds a metaclass's methods on its classes, and not on their instances": [
    `
    // file: nodes.py
    class Meta(type):
        def «=create»create(cls): ...
    class Node(metaclass=Meta): ...
    class «=Leaf»Leaf(Node):
        @classmethod
        def make(cls):
            cls.«create»create()
    Leaf.«create»create()
    «Leaf»Leaf().«?create»create()`,
  ],
  "carries types through the library's holders, a yield, and tests joined by or": [
    `
    // file: jobs.py
    import asyncio
    from collections import defaultdict, deque
    from contextvars import ContextVar
    from typing import Generator
    class Job:
        def «=run»run(self): ...
    class Task:
        def «=task»run(self): ...
    current: ContextVar[Job] = ContextVar("job")
    async def «=load»load() -> Job: ...
    async def work(queue: asyncio.Queue[Job], waiting: deque[Job], thing):
        current.get().«run»run()
        ContextVar[Task]("task").get().«task»run()
        (await queue.get()).«run»run()
        (await asyncio.create_task(«load»load())).«run»run()
        waiting.popleft().«run»run()
        defaultdict(Job)["a"].«run»run()
        if isinstance(thing, Job) or isinstance(thing, Task):
            thing.«run»«task»run()
        if isinstance(inner := thing.inner, Job):
            inner.«run»run()
    def flow() -> Generator[Task, Job, None]:
        job = yield
        job.«run»run()`,
  ],
  "a method that calls a field's method of its own name does not call itself": [
    `
    // file: cart.py
    class «=class»Log:
        def «=log»add(self): ...
    class Cart:
        def __init__(self):
            self.log = «class»Log()
            self.tags = set()
        def add(self, x):
            self.log.«log»add()
            self.tags.add(1)
            x.«?log»add()`,
  ],
  "follows packages, relative imports, re-exports and stars": [
    `
    // file: src/shop/__init__.py
    from . import tax
    from .price import *
    from .price import total as sum_up
    // file: src/shop/price.py
    __all__ = ["total"]
    def «=total»total(): ...
    def hidden(): ...
    // file: src/shop/tax.py
    def «=rate»rate(): ...
    // file: src/shop/json.py
    def dumps(): ...
    // file: src/shop/plain/deep.py
    import json
    from ..tax import rate
    def «=deep»deep(): json.dumps(«rate»rate())
    // file: tests/test_shop.py
    import shop.plain.deep
    from shop import *
    from shop import tax, sum_up
    «total»total(); «total»sum_up(); tax.«rate»rate(); shop.plain.deep.«deep»deep(); hidden()`,
  ],
  "looks for methods in C3 order": [
    `
    // file: a.py
    class Top:
        def «=top»run(self): ...
    class Left(Top): ...
    class Right(Top):
        def «=right»run(self): super().«top»run()
    class «=both»Both(Left, Right):
        @classmethod
        def «=make»make(cls): return «both»cls()
        def go(self): self.«right»run(); super(Right, self).«top»run()
    Both.«make»make().«right»run()`,
    { INHERITS: ["Left > Top", "Right > Top", "Both > Left", "Both > Right"], OVERRIDE: ["Right#run > Top#run"] },
  ],
  "carries types through annotations, properties, containers and context managers": [
    `
    // file: item.py
    from contextlib import contextmanager
    from typing import Generic, TypeVar
    T = TypeVar("T")
    class «=item»Item:
        def «=use»use(self): ...
    class Decoy:
        def use(self): ...
    class Box(Generic[T]):
        @property
        def value(self) -> T: ...
    @contextmanager
    def «=opened»opened():
        yield «item»Item()
    async def «=load»load() -> "list[Item] | None": ...
    // file: main.py
    from typing import TYPE_CHECKING, Dict, Optional
    from item import load, opened
    if TYPE_CHECKING:
        from item import Box, Item
    else:
        Box = Item = None
    async def main(box: "Box[Item]", by_id: Dict[str, Optional[Item]]):
        box.value.«use»use()
        for key, item in by_id.items(): item.«use»use()
        with «opened»opened() as one: one.«use»use()
        [each.«use»use() for each in await «load»load()]`,
  ],
  "follows assignments and isinstance through branches": [
    `
    // file: a.py
    class «=A»A:
        def «=a»run(self): ...
    class «=B»B:
        def «=b»run(self): ...
    def main(flag, other):
        x = «A»A()
        x.«a»run()
        if flag:
            x = «B»B()
            x.«b»run()
        x.«a»«b»run()
        if not isinstance(other, B):
            return
        other.«b»run()`,
  ],
  "a class that a variable may hold is only a possible target": [
    `
    // file: a.py
    class «=A»A: ...
    class «=B»B: ...
    def «=wrap»wrap(f): return f
    @«wrap»wrap
    def main(flag):
        kind = A if flag else B
        «?A»«?B»kind()`,
  ],
};
