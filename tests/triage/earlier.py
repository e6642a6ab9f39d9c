"""Earlier threads on the stand-in, and an index that finds whichever a test names."""

from datetime import timedelta

from bot.diagnosis.related import RelatedThread
from tests.review.samples import section

OLD = timedelta(days=40)


def solved_thread(repository, number, title="导出报错 --> @all"):
    """A closed issue with that number, whose first comment is its confirmed fix."""
    thread = repository.open_issue(title, "It stops.", "mei", OLD)
    del repository.issues[thread.number]
    thread.number, repository.issues[number] = number, thread
    thread.comment("Set `num_workers` to 0.", "li", OLD)
    thread.comment("That worked", "mei", OLD - timedelta(hours=1))
    thread.close()
    return thread


def found(number, sure=True, same_error=True, **fields):
    """As the index gives it. What a reply shows is read from GitHub."""
    url = f"https://github.com/PaddlePaddle/Paddle/issues/{number}"
    return RelatedThread(number=number, url=url, title="As it was indexed", sure=sure, same_error=same_error, **fields)


class FixedIndex:
    def __init__(self, *threads):
        self.threads, self.searched = threads, None

    def find(self, query, repositories):
        self.searched = repositories
        return self.threads


class IndexWithDocs(FixedIndex):
    def find_sections(self, repository, title, report, body):
        return [section()]

    def thread(self, repository, number):
        return None
