package wire

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"

	"github.com/bridle/bridle/internal/value"
)

const (
	// maxInline is the largest payload that history holds itself.
	maxInline = 16 << 10
	// blobKey marks a payload whose JSON is in the blob that it names.
	blobKey = "bridle-blob"
)

// Blobs stores bytes under their SHA-256.
type Blobs interface {
	PutBlob(ctx context.Context, data []byte) (string, error)
	Blob(ctx context.Context, hash string) ([]byte, error)
}

// Converter keeps numbers exact and moves large payloads to blobs.
//
// It is not wrapped in workflow.DataConverterWithoutDeadlockDetection, which itself
// deadlocks when a local activity encodes its result while the workflow runs.
func Converter(blobs Blobs) converter.DataConverter {
	return converter.NewCompositeDataConverter(converter.NewNilPayloadConverter(), payloadConverter{converter.NewJSONPayloadConverter(), blobs})
}

// GuestConverter is Converter for Bridle's own types, and Temporal's default for all others.
func GuestConverter(blobs Blobs) converter.DataConverter {
	return converter.NewCompositeDataConverter(
		converter.NewNilPayloadConverter(), converter.NewByteSlicePayloadConverter(), converter.NewProtoJSONPayloadConverter(), converter.NewProtoPayloadConverter(),
		guestConverter{payloadConverter{converter.NewJSONPayloadConverter(), blobs}},
	)
}

type guestConverter struct{ payloadConverter }

func (c guestConverter) ToPayload(v any) (*commonpb.Payload, error) {
	if isOurs(reflect.TypeOf(v)) {
		return c.payloadConverter.ToPayload(v)
	}
	return c.JSONPayloadConverter.ToPayload(v)
}

func (c guestConverter) FromPayload(payload *commonpb.Payload, into any) error {
	if isOurs(reflect.TypeOf(into)) || payload.GetMetadata()[blobKey] != nil {
		return c.payloadConverter.FromPayload(payload, into)
	}
	return c.JSONPayloadConverter.FromPayload(payload, into)
}

var module = strings.TrimSuffix(reflect.TypeFor[Start]().PkgPath(), "internal/wire")

func isOurs(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return isOurs(t.Elem())
	}
	return strings.HasPrefix(t.PkgPath(), module)
}

type payloadConverter struct {
	*converter.JSONPayloadConverter
	blobs Blobs
}

func (c payloadConverter) ToPayload(v any) (*commonpb.Payload, error) {
	data, err := value.Marshal(v)
	if err != nil {
		return nil, err
	}
	metadata := map[string][]byte{converter.MetadataEncoding: []byte(c.Encoding())}
	if len(data) > maxInline {
		hash, err := c.blobs.PutBlob(context.Background(), data)
		if err != nil {
			return nil, fmt.Errorf("store a large payload: %w", err)
		}
		metadata[blobKey], data = []byte(hash), fmt.Appendf(nil, `"%d bytes in blob %s"`, len(data), hash)
	}
	return &commonpb.Payload{Metadata: metadata, Data: data}, nil
}

func (c payloadConverter) FromPayload(payload *commonpb.Payload, into any) (err error) {
	data := payload.GetData()
	if hash, ok := payload.GetMetadata()[blobKey]; ok {
		if data, err = c.blobs.Blob(context.Background(), string(hash)); err != nil {
			return fmt.Errorf("load a large payload: %w", err)
		}
	}
	return value.Unmarshal(data, into)
}
