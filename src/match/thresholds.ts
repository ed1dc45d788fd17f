// Every number that steers a verdict. They were set on real backports and replays: see docs/figures.md.
// A weight is 3 for a word, 2 for an operator and 1 for punctuation. A share is a part of some weight, from 0 to 1.

// Cutting

/** Tokens on each side of a hunk: about three lines, as in a diff. */
export const SURROUNDINGS = 24;
/** Aligning takes time with the square of a hunk's tokens, so a longer change is cut up. */
export const MOST_TOKENS = 300;
/** A line that is taken out, and put back within this many tokens, has been reordered. */
export const LONGEST_HOP = 60;
/** No person types a line of more characters, so it is taken in pieces. */
export const LONG_LINE = 400;
/** Of their lines. Less than Git asks of a rename: taken for a new file, code that moves with a fix would count as the fix. */
export const RELATED_FILES = 0.25;

// Finding a place

/** About a line, in tokens. */
export const NEAR = 6;
/** Later work may have made the code at a hunk's place this many times as long, and added so many tokens besides. */
export const GROWTH = 1.5;
export const GROWTH_TOKENS = 32;
/** Of the stretches that have some of the surroundings, the best few are aligned. */
export const MOST_PLACES = 3;
/** Where even those are twins, this many of the nearest are told apart by their wider surroundings. */
export const MOST_TWINS = 16;
/** With a smaller share of the surroundings there is no place. */
export const PLACED = 0.35;
/** A side with a smaller share of its surroundings says nothing of where the hunk ends. */
export const ANCHORED = 0.4;
/** Two places whose shares differ by less are told apart by wider surroundings. */
export const CLOSE_CALL = 0.1;
/** Those wider surroundings, in tokens: a short function, and then a page. */
export const WIDER = [72, 216];
/** A text that stood elsewhere with this share on the day of the fix proves nothing without its surroundings. */
export const TWIN = 0.8;
/** A lighter text, of about five words, turns up elsewhere by chance. */
export const DISTINCTIVE = 20;
/** The weight of a text that is hardly ever typed twice: about two lines. */
export const UNMISTAKABLE = 45;
/** The share of a text that must be there when it is found without its surroundings. */
export const FOUND_ALONE = 0.85;
/** With less weight of its own, a fixed line is too like its unfixed self to be known in another place. */
export const MOVABLE = 10;
/** With this share of a fix's lines in another place, and this much more than stood there before, they may live on. */
export const STRAYED = 0.5;
export const STRAYED_BEYOND_ECHO = 0.2;

// Finding a file

/** The share of a text's pairs of words that a file must have to be worth reading, and how many such files are read. */
export const ENOUGH_PAIRS = 0.45;
export const MOST_CANDIDATES = 4;
/** What it takes to know code in a file of another name: this share of its surroundings, and this weight in all. */
export const KNOWN_SHARE = 0.6;
export const KNOWN_WEIGHT = 30;
/** Unfixed code, or a second copy, takes more: look-alikes are mostly unfixed, and would raise false alarms. */
export const COPY_SHARE = 0.75;
/** A file of the fix's own name takes less, where the fix's path has no code. */
export const NAMESAKE_SHARE = 0.5;
/** A file that is so many times as long as the fix's own may hold several copies. */
export const BUNDLE = 1.5;
/** Beside the file itself, another is a copy only with this share of its words. */
export const COPY_WORDS = 0.85;

// Reading a place

/** A side with less weight of its own, such as one bracket, counts only where the other has no more. */
export const TELLING = 2;
/** In weight: about two words, and about five. */
export const LITTLE = 6;
export const MUCH = 16;
/** At or below this share, what is left of a side is chance. */
export const TRACES = 0.3;
/** Most of a side's words, or of its tokens or surroundings. */
export const HALF = 0.5;
/** The shares of the fixed code and of its surroundings must add up to this: the less of one, the more of the other. */
export const FIXED_IN_PLACE = 1.3;
/** The share that must be there of an insertion that has no word of its own. */
export const PLAINLY_FIXED = 0.9;
/** A deletion has only what it leaves to show, and needs this share of that. */
export const LEFT_BY_DELETION = 0.7;
/** Below this, a few old tokens are as likely to be chance as a return. */
export const RESTORED = 0.65;
/** Tokens. With more of an insertion's neighbours gone, they have not closed up but been rewritten. */
export const MOST_MISSING = 4;
/** Unfixed code is there to the letter with this share of its surroundings, and one odd token for this much weight. */
export const FIRM_SHARE = 0.6;
export const WEIGHT_PER_ODD_TOKEN = 20;

// Summing up

/** An unfixed hunk that is less than this beside the fixed ones is a sliver of a fix that has been reworked. */
export const SLIVER = 0.2;
/** How much of a hunk's size counts against a fix where it is rewritten, if several others are present; where it is gone. */
export const REWRITTEN_COUNTS = 0.5;
export const GONE_COUNTS = 0.25;
/** Hunks whose condition or value was changed may be this much beside the fixed ones. */
export const MOST_DOUBTED = 0.4;
/** A deletion shows less than an addition. */
export const DELETION_COUNTS = 0.25;
/** About a word of the surroundings. A step that takes more of them along with a guard is a rework, and no undo. */
export const SLACK = 0.04;

// Taking back

/** With this share of an edit's lines reversed, the rest has changed by chance or in between. */
export const MOST_LINES = 0.8;
/** Lines. So many are known without their neighbours. */
export const TELLING_LINES = 4;
/** A condition that comes with more lines is part of a feature. */
export const LONGEST_GUARD = 8;
/** With this share of its words and their pairs in the step's new code, work has been reworded or moved. */
export const LIVES_ON = 0.5;
/** A line that stands twice within so many is there twice by mistake. */
export const NEAR_LINES = 4;
/** Lines on each side of a place: about half of a function. */
export const AROUND = 12;
/** An edit that brings more words of its own is new work, and no undo. */
export const MOST_NEW_WORDS = 2;
/** A line is followed back through this many commits that changed it. */
export const LONGEST_LINEAGE = 4;
/** A line that more edits have written is all over the file, and leads only to the short ones. */
export const MOST_WRITERS = 12;
/** So many lines, dropped by one commit, are known again if one of so many later commits brings them back. */
export const SHORTEST_DROP = 3;
export const LONGEST_ABSENCE = 30;
/** Lines. A longer edit is not followed into the files that they came from, and has much in common with any other. */
export const LONGEST_EDIT_TRACED = 40;
/** Of a longer piece of lost work, the first lines stand for the rest. */
export const MOST_LINES_KEPT = 60;
/** Characters of an edit that the index keeps, which are enough to know it in other words. */
export const KEPT_TEXT = 600;
/** Work with more edits or lines in one file is judged by its lines alone. */
export const MOST_EDITS_JUDGED = 60;
export const MOST_LINES_JUDGED = 600;
/** A line of so few characters is all over a file. */
export const SHORT_LINE = 8;
/** Characters. Less text is in many places, and counts only beside one of its old neighbours. */
export const TELLING_TEXT = 40;
/** Of the files that a step writes, these many are searched for code that has left its own. */
export const MOST_DESTINATIONS = 100;

// Following a line back

/** The likeness of a line to the one that stood in its place, and to one that stood elsewhere if it has so many parts. */
export const REWORDED_LINE = 0.5;
export const MOVED_LINE = 0.8;
export const TELLING_PARTS = 5;
/** Of so many hunks, so many removed lines are followed back, or so many lines that an insertion guards. */
export const TRACED_HUNKS = 12;
export const TRACED_REMOVED = 6;
export const TRACED_GUARDED = 3;
/** The bug is as old as this share of those lines. The very oldest is often a line that the fix merely touches. */
export const OLDEST_SHARE = 0.25;

// Following a marker

/** A file with this share of another's lines is a backup of it, if the other keeps as many, and at least so many. */
export const MOST_OF_A_FILE = 0.8;
export const FEWEST_LINES = 3;
/** How many commits may lie between the copy and the trim that make a split. */
export const LONGEST_SPLIT = 20;
