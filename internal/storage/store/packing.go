package store

import "github.com/klauspost/compress/zstd"

// leastPacked is the size from which packing a document pays.
const leastPacked = 1 << 10

// The options are valid.
var (
	packer, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(64<<10))
	unpacker, _ = zstd.NewReader(nil)
)

// packed returns a journal entry as it is stored. In SQLite a long one is a blob in Zstandard, and PostgreSQL compresses by itself.
func (t *tx) packed(document string) any {
	if t.postgres || len(document) < leastPacked {
		return document
	}
	return packer.EncodeAll([]byte(document), nil)
}

// unpacked returns the JSON of a column, packed or not.
func unpacked(stored any) ([]byte, error) {
	if blob, isPacked := stored.([]byte); isPacked {
		return unpacker.DecodeAll(blob, nil)
	}
	text, _ := stored.(string)
	return []byte(text), nil
}
