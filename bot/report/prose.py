"""What the reporter's own words say: their language, whether something failed, and what they tried."""

from bot.patterns import any_of, contains, replace_all, split
from bot.report.model import Language
from bot.report.text.log_syntax import VOICE
from bot.report.words import load_words

_WORDS = load_words("reading/prose.toml")

_LONGEST = 20_000
_CLAUSE_ENDS = (*"，。；！？;!?", ". ", ", ")
_CLAUSE_END = any_of(f"\\Q{mark}\\E" for mark in _CLAUSE_ENDS)
_SENTENCE_END = r"[。！？!?；;\n]|\. "
_NOT_SPEECH = r"https?://\S+|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|[\w.~:-]*[/\\][\w./\\-]*[/\\]\S*"
_JAPANESE = r"[\p{Hiragana}\p{Katakana}]{2}"
# In UTF-8, the common Chinese characters are those that begin with one of six bytes.
_NOT_FIRST_BYTES_OF_HAN = bytes(byte for byte in range(256) if not 0xE4 <= byte <= 0xE9)
_TWO_PLAIN_WORDS = r"(?m)(?:^|\s)[A-Za-z][a-z]+ [a-z]{2,}(?:$|[\s.,?!:])"
_TASK = r"(?m)^\s*(?:[-*] \[[ xX]\] |\|.*(?:认领|PR|@\w).*\|)"
_FEWEST_TASKS = 5

QUOTES_AN_ERROR = _WORDS["quotes_an_error"]
ENGLISH_RUN = r"[A-Za-z][^\s\p{Han}]*(?: [a-z][^\s\p{Han}]*){2}"
THREE_WORDS = r"[A-Za-z]{2}(?:[^\p{Han}]*\s[^\p{Han}]*[A-Za-z]{2}){2}"
ERROR_WORDING = _WORDS["error_wording"]
_SURE_FAILURE = any_of([_WORDS["failure"], QUOTES_AN_ERROR + ENGLISH_RUN])
FAILURE = any_of([_SURE_FAILURE, _WORDS["trouble"]])


def language_of(title: str, prose: str) -> Language:
    """The language in which the reporter writes, or `both` if that cannot be told.

    Chinese is full of English terms and pasted messages, while English holds next to no Chinese.
    """
    title, prose = (replace_all(_NOT_SPEECH, text[:_LONGEST], " ") for text in (title, prose))
    if contains(_JAPANESE, title or prose):
        return "both"
    han = 3 * count_han(title) + count_han(prose)
    if count_han(title) >= 3 and not contains(_WORDS["english"], title):
        # Under a Chinese title, English is a pasted log unless someone speaks in it.
        prose = "\n".join(line for line in prose.split("\n") if contains(VOICE, line))
    text = f"{title}\n{prose}"
    if han >= 3:
        return "zh" if han >= _count(_WORDS["english"], text) else "en"
    if contains(_WORDS["english"], text) or contains(_TWO_PLAIN_WORDS, text):
        return "en"
    return "zh" if han > 1 else "both"


def count_han(text: str) -> int:
    return len(text.encode().translate(None, _NOT_FIRST_BYTES_OF_HAN))


def _count(source: str, text: str) -> int:
    return len(split(source, text)) - 1


def tells_of_failure(prose: str) -> bool:
    """Whether the reporter says that something crashed, errored or would not install."""
    return _says(_SURE_FAILURE, prose)


def tells_of_trouble(prose: str) -> bool:
    """Whether the reporter tells of a failure, or of something that may be one, such as a hang or a "mistake"."""
    return _says(FAILURE, prose)


def _says(failure: str, prose: str) -> bool:
    return contains(failure, prose) and contains(failure, replace_all(_WORDS["no_failure"], prose[:_LONGEST], " "))


def is_asserted(clause: str) -> bool:
    """Whether a clause says what does happen, and is no denial, guess or tale of the past."""
    return not contains(_WORDS["not_asserted"], clause)


def asserted_in(sentence: str) -> str:
    """The clauses in which the reporter says what does happen."""
    if is_asserted(sentence):
        return sentence
    return "; ".join(filter(is_asserted, split(_CLAUSE_END, sentence)))


def last_clause(text: str) -> str:
    return split(_CLAUSE_END, text[-80:])[-1]


def says_solved(sentence: str) -> bool:
    """Whether the reporter says that they got past the error above."""
    return contains(_WORDS["solved"], sentence) and not contains(_WORDS["not_solved"], sentence)


def is_complaint(prose: str) -> bool:
    """Whether the reporter speaks of speed or results."""
    return contains(_WORDS["complaint"], prose)


def is_request(title: str, prose: str) -> bool:
    """Whether this is a request, an announcement, a list of tasks or marked as solved, whatever errors it quotes."""
    if contains(_WORDS["request_title"], title):
        return True
    return contains(_TASK, prose) and _count(_TASK, prose[:_LONGEST]) >= _FEWEST_TASKS


def is_wish(prose: str) -> bool:
    return contains(_WORDS["wish"], prose)


def is_about_docs(title: str) -> bool:
    """Whether an "error" is likely one in the documentation."""
    return contains(_WORDS["docs_title"], title) and not contains(_WORDS["followed_docs"], title)


def is_question(text: str) -> bool:
    return contains(_WORDS["question"], text)


def is_plea(text: str) -> bool:
    return contains(_WORDS["plea"], text)


def asks_how(text: str) -> bool:
    """Whether a text asks how to do something, or for something, and not what to do about a problem."""
    if is_plea(text):
        return is_question(replace_all(f"[?？]|{_WORDS['plea']}", text))
    return is_question(text) or is_wish(text)


def stated_in(sentence: str) -> str:
    """The clauses that tell what happened, or plead for help with it. Nothing happened if all of it is a wish."""
    if is_wish(sentence):
        return ""
    return "".join(filter(_is_statement, _clauses(sentence))).strip()


def _clauses(sentence: str) -> list[str]:
    """Each with the mark that ends it."""
    for mark in _CLAUSE_ENDS:
        sentence = sentence.replace(mark, f"{mark}\n")
    return sentence.splitlines()


def _is_statement(clause: str) -> bool:
    # An error's own "does not", "can't" or "should be" asks nothing.
    return is_asserted(clause) and not asks_how(replace_all(ERROR_WORDING, clause, " "))


def tried_in(prose: str) -> str:
    """The sentences, one a line, in which the reporter says what did not help."""
    if not contains(_WORDS["tried"], prose):
        return ""
    sentences = split(_SENTENCE_END, prose[:_LONGEST])
    return "\n".join(sentence.strip() for sentence in sentences if contains(_WORDS["tried"], sentence))
