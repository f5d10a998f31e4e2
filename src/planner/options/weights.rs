//! How much each piece of evidence counts. The unit is arbitrary: 1 is a hint, 3 is plain speech.

// How surely a word matches.
pub(super) const TYPO: f32 = 0.9;
pub(super) const ABBREVIATION: f32 = 0.6;
pub(super) const SYNONYM: f32 = 0.7;

// Where a word stands, for programs with no phrases.
pub(super) const FIRST_WORD: f32 = 1.4;
pub(super) const LATE_WORD: f32 = 0.6;
pub(super) const VAGUE: f32 = 0.5;
pub(super) const ASIDE: f32 = 0.35;

// A word of the request in a command's text, before its rarity is weighed in.
pub(super) const NAME: f32 = 4.2;
pub(super) const WHOLE_PHRASE: f32 = 2.8;
pub(super) const PART_OF_PHRASE: f32 = 0.5;
/// For a command whose topic the request has.
pub(super) const TOPIC: f32 = 1.5;
/// The share of a whole phrase that an intent with a `?` has.
pub(super) const FAINT_INTENT: f32 = 0.55;
/// And that of one whose words are out of order, or far apart.
pub(super) const SCATTERED_INTENT: f32 = 0.6;
/// Where there are no phrases, the description must do their work.
pub(super) const DESCRIPTION: f32 = 2.4;
pub(super) const DESCRIPTION_BESIDE_PHRASES: f32 = 0.7;
pub(super) const DOCUMENT: f32 = 0.8;
/// For a description of which the request has every word.
pub(super) const DESCRIPTION_COVERED: f32 = 1.5;
/// For each doubling of a command's options: the commands that people use most have grown the most.
pub(super) const POPULARITY: f32 = 0.2;

// A word of the request in the text of an argument that has no cues.
pub(super) const OPTION_NAME: f32 = 4.0;
/// What such a word is expected to bring before the options are looked at one by one.
pub(super) const PROMISE: f32 = 1.2;
/// The power to which the rarity of a word in an option's name is raised.
pub(super) const NAME_RARITY: f32 = 0.5;
pub(super) const HELP_START: f32 = 2.4;
pub(super) const HELP_REST: f32 = 1.0;
pub(super) const HELP_COVERED: f32 = 1.8;
pub(super) const GUESSED_OPTION_COST: f32 = 2.4;
/// For going by the help of an option that has cues.
pub(super) const PASSED_CUES_COST: f32 = 0.4;
/// For each guessed option that the command has already.
pub(super) const CROWDING: f32 = 0.5;
/// For each doubling of a command's options: the more there are, the likelier one matches by chance.
pub(super) const CHANCE_COST: f32 = 0.05;
/// For an option whose value is not in a request that does spell out values.
pub(super) const VALUELESS_COST: f32 = 2.0;
/// How much of what a word says for the command is held against an option that wants it.
pub(super) const COMMAND_FIRST: f32 = 1.0;
/// How much guessed options count when commands are compared.
pub(super) const GUESSED_SHARE: f32 = 0.9;

// Cues.
pub(super) const SWITCH_CUE: f32 = 2.2;
pub(super) const SWITCH_COST: f32 = 1.0;
pub(super) const CUE_BEFORE: f32 = 2.9;
pub(super) const CUE_AFTER: f32 = 2.8;
pub(super) const SLOT_CUE: f32 = 3.1;
pub(super) const BORROWED_CUE: f32 = 2.0;
pub(super) const LITTLE_WORD_CUE: f32 = 1.0;
pub(super) const LONGER_CUE: f32 = 0.4;

// Values.
/// For a sentence that follows a colon.
pub(super) const AFTER_COLON: f32 = 2.4;
/// For a sentence that nothing introduces: it only beats asking for one.
pub(super) const UNCUED_SENTENCE: f32 = -0.3;
/// For ending a sentence before the request ends, and for each word after it that then means nothing.
pub(super) const CUT_SHORT: f32 = 0.3;
pub(super) const LOOSE_WORD: f32 = 1.0;
/// For each plain value that a step places.
pub(super) const PLACED: f32 = 1.5;
/// For an argument that the command does not usually have.
pub(super) const OPTIONAL_COST: f32 = 2.1;
/// For copying a file to a name that promises another format.
pub(super) const CHANGED_FORMAT: f32 = 2.5;
/// A reading that is dropped with a better score than this is close enough to be worth a warning.
pub(super) const NEAR_MISS: f32 = -0.4;
pub(super) const MISSED_STEP: f32 = 2.5;
pub(super) const DISORDER: f32 = 0.8;
pub(super) const LACKING: f32 = 1.0;
/// The worst reading that still beats asking for a value that is needed.
pub(super) const LAST_RESORT: f32 = -1.2;

// Plans.
pub(super) const STEP_COST: f32 = 2.8;
/// For a step that repeats a command, is not asked for by name, or has nothing to work on.
pub(super) const DOUBTFUL_STEP_COST: f32 = 2.0;
pub(super) const BRIDGE_COST: f32 = 1.6;
pub(super) const UNLINKED_COST: f32 = 1.0;
/// For opening with an action that none of the plan's commands knows.
pub(super) const FOREIGN_ACTION: f32 = 3.0;
/// The least score for which a plan is offered.
pub(super) const OFFER: f32 = 0.5;
