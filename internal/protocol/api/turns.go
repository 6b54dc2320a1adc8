package api

import (
	"maps"
	"slices"
)

// InTurns groups the places of files by their rank, the lowest first. A turn begins once no run of the one before is running.
func InTurns(ranks []int) (turns [][]int) {
	byRank := map[int][]int{}
	for place, rank := range ranks {
		byRank[rank] = append(byRank[rank], place)
	}
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		turns = append(turns, byRank[rank])
	}
	return turns
}
