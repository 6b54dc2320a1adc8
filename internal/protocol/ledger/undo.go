package ledger

import "github.com/bridle/bridle/internal/protocol/wire"

// Undo takes back the owner's write of that generation. It reports kept if the write
// is not the owner's alone. After a failure the write counts as made again,
// unless another run has taken the undo up; then whoever next wants the write finishes that first.
func Undo(world World, write Write, generation int) (kept bool, failure *wire.Failure) {
	a := newApplier(world, write)
	a.purpose = toUndo
	for {
		switch row := world.Row(); {
		case row.Generation != generation:
			return false, nil
		case row.State == wire.Undoing:
			if failure := finishUndo(world, row); failure != nil && !abandon(world, row) {
				return false, failure
			}
		case row.State != wire.Applied || row.Owner != write.Owner || row.Shared:
			return true, nil
		case a.doubts(row):
			a.reconcile(row)
		default:
			row.State = wire.Undoing
			world.Swap(row)
		}
	}
}

// abandon ends an undo that has failed, and reports whether another run has finished it meanwhile.
func abandon(world World, row wire.Row) (undone bool) {
	row.State = wire.Applied
	if !row.Shared && world.Swap(row) {
		return false
	}
	return world.Row().Generation != row.Generation
}

func finishUndo(world World, row wire.Row) *wire.Failure {
	if failure := world.Undo(row); failure != nil {
		return failure
	}
	row.Generation = nextGeneration(row)
	world.Swap(AsFree(row))
	return nil
}

// Holds reports whether the write that a run relies on is still there.
func Holds(row wire.Row, effect wire.Effect) bool {
	return row.State == wire.Applied && row.Generation == effect.Generation
}
