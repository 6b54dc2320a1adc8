package scan

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// greyPages is a TIFF whose pages are one pixel each, whatever size they claim.
func greyPages(order binary.AppendByteOrder, header string, side uint32, greys ...byte) []byte {
	const directorySize = 2 + 7*12 + 4
	file := order.AppendUint32([]byte(header), 8)
	for n, grey := range greys {
		pixel := uint32(len(file) + directorySize)
		file = order.AppendUint16(file, 7)
		for _, entry := range [][2]uint32{{256, side}, {257, side}, {258, 8}, {259, 1}, {262, 1}, {273, pixel}, {279, 1}} {
			file = order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(file, uint16(entry[0])), 4), 1), entry[1])
		}
		next := pixel + 1
		if n == len(greys)-1 {
			next = 0
		}
		file = append(order.AppendUint32(file, next), grey)
	}
	return file
}

func greyOf(t *testing.T, s Scan, page int) uint32 {
	t.Helper()
	content, err := s.Image(page)
	require.NoError(t, err)
	picture, err := jpeg.Decode(bytes.NewReader(content))
	require.NoError(t, err)
	red, _, _, _ := picture.At(0, 0).RGBA()
	return red >> 8
}

func TestEveryPageOfATIFFIsRead(t *testing.T) {
	for header, order := range map[string]binary.AppendByteOrder{"II*\x00": binary.LittleEndian, "MM\x00*": binary.BigEndian} {
		s, ok := Open(greyPages(order, header, 1, 10, 120, 240))
		require.True(t, ok)
		require.Equal(t, 3, s.Pages())
		for page, grey := range []int{10, 120, 240} {
			assert.InDelta(t, grey, greyOf(t, s, page), 2)
		}
	}
}

func TestAHugePageIsRefusedBeforeItIsDecoded(t *testing.T) {
	s, ok := Open(greyPages(binary.LittleEndian, "II*\x00", 30_000, 0))
	require.True(t, ok)
	_, err := s.Image(0)
	assert.ErrorContains(t, err, "over 40 million pixels")
}

func TestWhatIsTransparentBecomesWhite(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, 4, 4))))
	s, _ := Open(file.Bytes())
	assert.False(t, s.IsPageSized())
	assert.InDelta(t, 255, greyOf(t, s, 0), 1)
}

func FuzzScan(f *testing.F) {
	f.Add(greyPages(binary.LittleEndian, "II*\x00", 1, 1, 2))
	f.Fuzz(func(t *testing.T, content []byte) {
		if s, ok := Open(content); ok {
			picture, err := s.Image(s.Pages() - 1)
			assert.NotEqual(t, err == nil, len(picture) == 0)
		}
	})
}
