package engine

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
)

// forEach does several at once. It goes on past errors, and returns the first few.
func forEach[T any](all []T, do func(T) error) error {
	const atOnce, shown = 8, 10
	var lanes errgroup.Group
	lanes.SetLimit(atOnce)
	errs := make([]error, len(all))
	for i, item := range all {
		lanes.Go(func() error {
			errs[i] = do(item)
			return nil
		})
	}
	_ = lanes.Wait()
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if len(errs) > shown {
		errs = append(errs[:shown], fmt.Errorf("and %d more", len(errs)-shown))
	}
	return errors.Join(errs...)
}
