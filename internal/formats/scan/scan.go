// Package scan reads the pictures that scanners and cameras make: JPEG, PNG, and TIFF with any number of pages.
package scan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // for image.Decode
	"slices"
	"sync"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // for image.Decode
)

const (
	// maxPixels is a little over A4 at 600 dpi.
	maxPixels   = 40_000_000
	maxSide     = 20_000
	maxPages    = 1000
	longestSide = 2000
	// leastSide tells a page from a logo.
	leastSide = 600
)

// decoding lets one page at a time take its hundreds of MB.
var decoding sync.Mutex

// Scan is a picture file.
type Scan struct {
	content []byte
	format  string
	first   image.Config
	// directories are where a TIFF describes each of its pages.
	directories []uint32
}

// Open reports false for what is no such picture.
func Open(content []byte) (Scan, bool) {
	first, format, err := image.DecodeConfig(bytes.NewReader(content))
	s := Scan{content: content, format: format, first: first}
	if format == "tiff" {
		s.directories = directoriesOf(content)
	}
	return s, err == nil && slices.Contains([]string{"jpeg", "png", "tiff"}, format)
}

// Pages is how many it has.
func (s Scan) Pages() int { return max(len(s.directories), 1) }

// IsPageSized reports whether it is large enough to be a page, and not a logo.
func (s Scan) IsPageSized() bool { return min(s.first.Width, s.first.Height) >= leastSide }

func byteOrderOf(tiff []byte) binary.ByteOrder {
	if tiff[0] == 'M' {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func directoriesOf(tiff []byte) (directories []uint32) {
	const entrySize = 12
	order := byteOrderOf(tiff)
	for link := 4; link+4 <= len(tiff) && len(directories) < maxPages; {
		at := order.Uint32(tiff[link:])
		if at == 0 || int(at)+2 > len(tiff) || slices.Contains(directories, at) {
			break
		}
		directories, link = append(directories, at), int(at)+2+entrySize*int(order.Uint16(tiff[at:]))
	}
	return directories
}

// Image returns a page as JPEG, at a size that a model takes. A JPEG is left as it is, with the note on how to turn it.
func (s Scan) Image(page int) ([]byte, error) {
	content := s.content
	switch {
	case page < 0 || page >= s.Pages():
		return nil, fmt.Errorf("the scan has no page %d", page+1)
	case s.format == "jpeg":
		return content, nil
	case page > 0: // The library reads only the page that the header points to.
		content = bytes.Clone(content)
		byteOrderOf(content).PutUint32(content[4:], s.directories[page])
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(content)); err == nil && (max(size.Width, size.Height) > maxSide || size.Width*size.Height > maxPixels) {
		return nil, fmt.Errorf("page %d of the scan has over %d million pixels, or over %d on one side; scan it at 300 dpi", page+1, maxPixels/1_000_000, maxSide)
	}
	decoding.Lock()
	defer decoding.Unlock()
	picture, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("page %d of the scan cannot be read (%w); save it as PDF or JPEG", page+1, err)
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, onPaper(picture), nil)
	return encoded.Bytes(), err
}

// onPaper shrinks a picture, and makes white what is transparent.
func onPaper(picture image.Image) image.Image {
	size := picture.Bounds().Size()
	if longest := max(size.X, size.Y); longest > longestSide {
		size = size.Mul(longestSide).Div(longest)
	}
	paper := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.Draw(paper, paper.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(paper, paper.Bounds(), picture, picture.Bounds(), draw.Over, nil)
	return paper
}
