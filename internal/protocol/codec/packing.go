package codec

import "github.com/klauspost/compress/zstd"

// leastPacked is the size from which packing pays.
const leastPacked = 512

// The options are valid.
var (
	packer, _   = zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(64<<10))
	unpacker, _ = zstd.NewReader(nil)
)

// Pack compresses data with Zstandard, unless that gains little.
func Pack(data []byte) (_ []byte, packed bool) {
	if len(data) < leastPacked {
		return data, false
	}
	if smaller := packer.EncodeAll(data, nil); len(smaller) < len(data)/10*9 {
		return smaller, true
	}
	return data, false
}

// Unpack undoes Pack.
func Unpack(packed []byte) ([]byte, error) { return unpacker.DecodeAll(packed, nil) }
