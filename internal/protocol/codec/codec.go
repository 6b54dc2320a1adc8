// Package codec turns Bridle's payloads into what Temporal stores, and back.
package codec

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
)

const (
	// maxInline is the largest payload that history holds itself.
	maxInline = 16 << 10
	// blobKey marks a payload whose JSON is in the blob that it names.
	blobKey = "bridle-blob"
	// packedKey marks one whose JSON is packed.
	packedKey = "bridle-packed"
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
func Converter(blobs Blobs) converter.DataConverter { return ownConverter(blobs, false) }

// PackingConverter is Converter for the embedded server. It saves a third of a history's space, and Temporal's tools cannot show its longer payloads.
func PackingConverter(blobs Blobs) converter.DataConverter { return ownConverter(blobs, true) }

func ownConverter(blobs Blobs, packs bool) converter.DataConverter {
	return withBlobs(blobs, func(own payloadConverter) converter.DataConverter {
		own.packs = packs
		return converter.NewCompositeDataConverter(converter.NewNilPayloadConverter(), own)
	})
}

// GuestConverter is Converter for Bridle's own types, and Temporal's default for all others.
func GuestConverter(blobs Blobs) converter.DataConverter {
	return withBlobs(blobs, func(own payloadConverter) converter.DataConverter {
		return converter.NewCompositeDataConverter(
			converter.NewNilPayloadConverter(), converter.NewByteSlicePayloadConverter(), converter.NewProtoJSONPayloadConverter(), converter.NewProtoPayloadConverter(),
			guestConverter{own},
		)
	})
}

func withBlobs(blobs Blobs, compose func(payloadConverter) converter.DataConverter) converter.DataConverter {
	outside := payloadConverter{JSONPayloadConverter: converter.NewJSONPayloadConverter(), blobs: blobs, shared: newSharedParts()}
	inWorkflow := outside
	inWorkflow.blobs = insisting{blobs}
	return splitConverter{compose(outside), compose(inWorkflow)}
}

// splitConverter gives workflow code a converter of its own.
type splitConverter struct {
	converter.DataConverter
	inWorkflow converter.DataConverter
}

func (c splitConverter) WithWorkflowContext(workflow.Context) converter.DataConverter {
	return c.inWorkflow
}
func (c splitConverter) WithContext(context.Context) converter.DataConverter { return c }

// insisting panics where the store fails, so that Temporal tries the workflow task again. An error would end the run.
type insisting struct{ blobs Blobs }

func (p insisting) PutBlob(ctx context.Context, data []byte) (string, error) {
	return orPanic(p.blobs.PutBlob(ctx, data))
}

func (p insisting) Blob(ctx context.Context, hash string) ([]byte, error) {
	return orPanic(p.blobs.Blob(ctx, hash))
}

func orPanic[T any](v T, err error) (T, error) {
	if err != nil {
		panic(fmt.Sprintf("the run waits for the store: %v", err))
	}
	return v, nil
}

type guestConverter struct{ payloadConverter }

func (c guestConverter) ToPayload(v any) (*commonpb.Payload, error) {
	if isOurs(reflect.TypeOf(v)) {
		return c.payloadConverter.ToPayload(v)
	}
	return c.JSONPayloadConverter.ToPayload(v)
}

func (c guestConverter) FromPayload(payload *commonpb.Payload, into any) error {
	if isOurs(reflect.TypeOf(into)) || payload.GetMetadata()[blobKey] != nil || payload.GetMetadata()[packedKey] != nil {
		return c.payloadConverter.FromPayload(payload, into)
	}
	return c.JSONPayloadConverter.FromPayload(payload, into)
}

var module = strings.TrimSuffix(reflect.TypeFor[payloadConverter]().PkgPath(), "internal/protocol/codec")

func isOurs(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return isOurs(t.Elem())
	}
	return strings.HasPrefix(t.PkgPath(), module)
}

type payloadConverter struct {
	*converter.JSONPayloadConverter
	blobs  Blobs
	shared sharedParts
	packs  bool
}

func (c payloadConverter) ToPayload(v any) (*commonpb.Payload, error) {
	metadata := map[string][]byte{converter.MetadataEncoding: []byte(c.Encoding())}
	if sharer, ok := v.(Sharer); ok {
		rest, part := sharer.Split()
		hash, err := c.shared.store(c.blobs, part)
		if err != nil {
			return nil, err
		} else if hash != "" {
			v, metadata[sharedKey] = rest, []byte(hash)
		}
	}
	data, err := value.Marshal(v)
	if err != nil {
		return nil, err
	}
	if len(data) > maxInline {
		hash, err := c.blobs.PutBlob(context.Background(), data)
		if err != nil {
			return nil, fmt.Errorf("store a large payload: %w", err)
		}
		metadata[blobKey], data = []byte(hash), fmt.Appendf(nil, `"%d bytes in blob %s"`, len(data), hash)
	} else if c.packs {
		if packed, ok := Pack(data); ok {
			metadata[packedKey], data = []byte("zstd"), packed
		}
	}
	return &commonpb.Payload{Metadata: metadata, Data: data}, nil
}

func (c payloadConverter) FromPayload(payload *commonpb.Payload, into any) (err error) {
	data := payload.GetData()
	if hash, ok := payload.GetMetadata()[blobKey]; ok {
		data, err = c.blobs.Blob(context.Background(), string(hash))
	} else if payload.GetMetadata()[packedKey] != nil {
		data, err = Unpack(data)
	}
	if err != nil {
		return fmt.Errorf("load a large payload: %w", err)
	}
	hash, isSplit := payload.GetMetadata()[sharedKey]
	if err := value.Unmarshal(data, into); err != nil || !isSplit {
		return err
	}
	whole, ok := into.(joiner)
	if !ok {
		return fmt.Errorf("a payload has a shared part, for which %T has no place", into)
	}
	return whole.Join(func(field any) error { return c.shared.load(c.blobs, string(hash), field) })
}
