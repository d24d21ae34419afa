package contracts

import (
	"context"
	"errors"
	"time"
)

// Host says whose stores a provider works on.
type Host struct {
	// Home is the home directory.
	Home string
	// Getenv looks up the agents' location variables. Nil means none is set.
	Getenv func(name string) string
}

// Env returns the value of a location variable, or "".
func (h Host) Env(name string) string {
	if h.Getenv == nil {
		return ""
	}
	return h.Getenv(name)
}

// Agent describes a coding agent.
type Agent struct {
	// Name is what users type, and Aliases are accepted in its place.
	Name    string
	Aliases []string
	// Product is the maker's name for the agent.
	Product string
	// Binary is the program's name on PATH.
	Binary string
	// InstallDirs are where installers put the program when it is not on PATH.
	InstallDirs []string
	// Install says how to install the agent, and SignIn how to sign in.
	Install string
	SignIn  string
	// CheckedVersion is the release that the provider was run against, if any.
	CheckedVersion string
	// StoreVars are the agent's own variables that say where its store is.
	StoreVars []string
	// SessionVar is the variable that names the session to the commands it runs.
	SessionVar string
	// InsideVar is a variable that only shows that we run inside the agent, for
	// agents that do not always set a SessionVar.
	InsideVar string
	// NestingVars are the variables that the agent sets for its own commands,
	// and that no agent we start may inherit.
	NestingVars []string
}

// ErrUnlisted marks a stored session that users should not be offered: a
// sub-agent's, or one in which nothing was said.
var ErrUnlisted = errors.New("not a conversation of the user's")

// Provider reads one agent's store and describes how to start the agent.
//
// Making one does no I/O. Its methods never change the store, are safe for
// concurrent use, and stop early when their context ends. It may remember the
// store's indexes, so a long-running program makes a new one to see changes.
//
// Finding a session goes from cheap to dear: List them all, ask the newest for
// their Dir, Describe those in the right place, Read the one that was chosen.
type Provider interface {
	Agent() Agent

	// Root is the folder or file in which the provider looks for sessions.
	Root() string

	// List returns each stored session once, in any order, reading no more of a
	// log than it needs for the id. It may include sessions that Describe calls
	// ErrUnlisted. A missing store is empty. When part of the store cannot be
	// read, List returns the rest along with an error that names each such path.
	List(ctx context.Context) ([]Ref, error)

	// Dir returns the session's directory by the cheapest means, or "".
	Dir(ctx context.Context, ref Ref) (string, error)

	// Describe reads as little as it can, usually the ends of the log. Branch,
	// Head and Model may be missing or older than what Read finds. It passes
	// over damaged records in silence, and fails when a log that is not empty
	// holds nothing that it recognises.
	Describe(ctx context.Context, ref Ref) (Session, error)

	// Read streams through the whole session. A damaged record costs that record
	// and adds a warning. Memory grows with what is kept, not with the log.
	Read(ctx context.Context, ref Ref, opts ReadOptions) (*Conversation, error)

	// Command describes a launch of the agent's interface, and runs nothing
	// that changes the store.
	Command(launch Launch) (Command, error)
}

// ReadOptions say how much of the bulk to keep. The zero value keeps every
// tool call's name, subject and outcome, but no input, output or reasoning.
type ReadOptions struct {
	// Thinking keeps the model's reasoning.
	Thinking bool
	// Tools keeps every call's input and whole output.
	Tools bool
	// ToolsAt, if set, narrows Tools to the calls whose entry has a time that it accepts.
	ToolsAt func(time.Time) bool
	// Failures keeps the input and whole output of failed calls.
	Failures bool
	// KeepTail, if set, says whether to keep the last lines of the output of each
	// other failed call and shell command. It is asked first without them, to
	// spare their decoding, and if it agrees then again with them.
	KeepTail func(*ToolCall) bool
	// Keep, if set, is shown each surviving entry, the latest first, and says
	// whether Entries is to have it. An entry is valid only during the call. The
	// latest is kept in any case, and so is the first call to change each file.
	Keep func(*Entry) bool
}

// Searchable is a Provider that can say where a session's text is, so that a
// search can rule the session out without parsing it.
type Searchable interface {
	// TextSources returns files whose raw bytes, once decompressed, hold all of
	// the session's messages, answers and summaries: JSON, or SQLite and its
	// write-ahead log. Files that do not exist are allowed. The title is
	// returned too when it is stored anywhere else. Read may join stored pieces
	// of text only with line breaks, ", " or ": ".
	TextSources(ctx context.Context, ref Ref) (files []string, title string, err error)
}

// Recoverer is a Provider that can still read something of deleted sessions.
type Recoverer interface {
	// ListDeleted returns sessions that List does not, for use with the
	// Provider's other methods. They are described with MarkDeleted.
	ListDeleted(ctx context.Context) ([]Ref, error)
}
