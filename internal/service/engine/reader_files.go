package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// mostNaming bounds the runs that are asked whether they show a file or a transcript.
const mostNaming = 100

// Download returns a stored file as it was given.
func (r *Reader) Download(ctx context.Context, hash string) ([]byte, error) {
	if err := r.reachFile(ctx, hash); err != nil {
		return nil, err
	}
	content, err := r.store.Blob(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, unknownFile(hash)
	}
	return content, err
}

func unknownFile(hash string) error {
	return wire.Fail(wire.NotFound, "unknown_file", "there is no file with the SHA-256 {hash:q}", hash)
}

// reachFile fails unless the person has sent the file themselves, or a run shows it to them.
func (r *Reader) reachFile(ctx context.Context, hash string) error {
	if r.seesAll() {
		return nil
	}
	if own, err := r.store.HasUploaded(ctx, r.person.ID, hash); err != nil || own {
		return err
	}
	runs, err := r.store.Naming(ctx, hash, r.hidden, mostNaming)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if shows, err := r.showsFile(ctx, run, hash); err != nil || shows {
			return err
		}
	}
	return unknownFile(hash)
}

func (r *Reader) showsFile(ctx context.Context, run, hash string) (bool, error) {
	v, hidden, err := r.veilOver(ctx, run)
	if err != nil || hidden || v.HidesFile(hash) {
		return false, err
	}
	if v == nil {
		return true, nil
	}
	timeline, err := r.store.Timeline(ctx, run) // a transcript is stored like a file
	return !slices.ContainsFunc(timeline, func(e wire.Entry) bool { return e.Transcript == hash }), err
}

// reachFilesIn keeps a person from handing in a file that they cannot read, which a run would then show them.
func (r *Reader) reachFilesIn(ctx context.Context, data any) error {
	if r.seesAll() {
		return nil
	}
	for _, hash := range store.Mentioned(value.JSON(data)) {
		if err := r.reachFile(ctx, hash); err != nil {
			return err
		}
	}
	return nil
}

// Transcript returns what a model had before it, and what it said. A model rewords what it
// reads, so a transcript is only for those who see all of its run.
func (r *Reader) Transcript(ctx context.Context, hash string) (messages []wire.Message, _ error) {
	visible, err := r.seesAllOfOneNaming(ctx, hash)
	if err != nil {
		return nil, err
	}
	parts, err := r.store.TranscriptParts(ctx, hash)
	if !visible || errors.Is(err, store.ErrNotFound) {
		return nil, wire.Fail(wire.NotFound, "unknown_transcript", "there is no transcript {hash:q}, or the project's retention has ended for it", hash)
	}
	for _, part := range parts {
		messages = append(messages, part.Messages...)
	}
	return messages, err
}

func (r *Reader) seesAllOfOneNaming(ctx context.Context, hash string) (bool, error) {
	if r.seesAll() {
		return true, nil
	}
	runs, err := r.store.Naming(ctx, hash, r.hidden, mostNaming)
	for _, run := range runs {
		if s, err := r.sightOf(ctx, run); err != nil || s.isClear() {
			return err == nil, err
		}
	}
	return false, err
}

// Notes returns agents' notes under a key, or with none, all of them. Like a transcript, a note needs all of its run.
func (r *Reader) Notes(ctx context.Context, key string) ([]wire.Note, error) {
	notes, err := r.store.Notes(ctx, key)
	seen := []wire.Note{}
	for _, note := range notes {
		s, err := r.sightOf(ctx, note.Run)
		if err != nil {
			return nil, err
		}
		if s.isClear() {
			seen = append(seen, note)
		}
	}
	return seen, err
}
