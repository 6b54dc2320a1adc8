// Package crashes keeps a call that kills its worker from doing so for ever.
//
// Each worker has a locked file in which it marks its calls in flight. A file that
// nobody has locked is that of a dead worker, and its marks are the suspects.
// Nothing is synced: the marks must outlast a process, and not a machine.
package crashes

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	// tolerated is how many workers may die during a call before it is refused.
	tolerated = 2
	// headStart is how long a suspect has before the next begins, so that the innocent are over when the guilty one strikes again.
	headStart = 5 * time.Second
	keptFor   = 30 * 24 * time.Hour
)

type mark [sha256.Size]byte

// A Watch is one worker's.
type Watch struct {
	file    *os.File
	lock    *flock.Flock
	crashes map[mark]int
	turn    chan struct{}

	mu    sync.Mutex
	slots int64
	free  []int64
}

// Open reads what dead workers have left in the folder. No two processes may call it at once.
func Open(dir string) (*Watch, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	left, err := os.ReadDir(dir)
	w := &Watch{crashes: map[mark]int{}, turn: make(chan struct{}, 1), lock: flock.New(filepath.Join(dir, rand.Text()))}
	for _, file := range left {
		err = errors.Join(err, w.read(filepath.Join(dir, file.Name())))
	}
	if err := errors.Join(err, w.lock.Lock()); err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", dir, err)
	}
	w.file, err = os.OpenFile(w.lock.Path(), os.O_WRONLY, 0)
	return w, err
}

func (w *Watch) read(path string) error {
	lock := flock.New(path)
	defer lock.Close()
	if isDead, err := lock.TryLock(); !isDead {
		return err
	}
	content, err := os.ReadFile(path)
	info, notThere := os.Stat(path)
	if err := errors.Join(err, notThere); err != nil {
		return err
	}
	if len(bytes.Trim(content, "\x00")) == 0 || time.Since(info.ModTime()) > keptFor {
		return os.Remove(path)
	}
	seen := map[mark]bool{}
	for slot := range slices.Chunk(content, len(mark{})) {
		if len(slot) == len(mark{}) && !seen[mark(slot)] {
			seen[mark(slot)] = true
			w.crashes[mark(slot)]++
		}
	}
	return nil
}

// Close is for a worker that stops in good order. What it still has in flight is not to blame.
func (w *Watch) Close() error { return errors.Join(w.file.Truncate(0), w.file.Close(), w.lock.Close()) }

type watchKey struct{}

// Context returns one under which activities are watched.
func (w *Watch) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// Begin marks an activity's call of a tool or a model, until end is called. With neither result, it is not yet a suspect's turn.
// Crashes are counted for a step, or without one for the activity, within one execution. So a run that is resumed may try again.
func Begin(ctx context.Context, callee, step string) (end func(), refusal *wire.Failure) {
	w, watched := ctx.Value(watchKey{}).(*Watch)
	if !watched {
		return func() {}, nil
	}
	info := activity.GetInfo(ctx)
	m := mark(sha256.Sum256([]byte(info.WorkflowExecution.RunID + "\x00" + callee + "\x00" + cmp.Or(step, info.ActivityID))))
	switch times := w.crashes[m]; {
	case times == 0:
		return w.mark(m), nil
	case times < tolerated:
		return w.markInTurn(m), nil
	default:
		return nil, wire.TookWorkerDown(callee, times)
	}
}

func (w *Watch) markInTurn(m mark) (end func()) {
	select {
	case w.turn <- struct{}{}:
	case <-time.After(wire.MaxQueueing / 3):
		return nil
	}
	unmark, passOn := w.mark(m), sync.OnceFunc(func() { <-w.turn })
	timer := time.AfterFunc(headStart, passOn)
	return func() {
		unmark()
		timer.Stop()
		passOn()
	}
}

// mark does without the file if the disk is full. The call is then not watched, which is better than not made.
func (w *Watch) mark(m mark) (unmark func()) {
	slot := w.takeSlot()
	_, _ = w.file.WriteAt(m[:], slot*int64(len(m)))
	return func() {
		_, _ = w.file.WriteAt(make([]byte, len(m)), slot*int64(len(m)))
		w.mu.Lock()
		defer w.mu.Unlock()
		w.free = append(w.free, slot)
	}
}

func (w *Watch) takeSlot() (slot int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.free) == 0 {
		w.slots++
		return w.slots - 1
	}
	slot, w.free = w.free[len(w.free)-1], w.free[:len(w.free)-1]
	return slot
}
