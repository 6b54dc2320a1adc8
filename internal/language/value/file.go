package value

import "slices"

// MaxFileSize bounds a file that a run is given.
const MaxFileSize = 50 << 20

// File is a handle to a stored file.
type File struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

// Value returns f as users' JSON.
func (f File) Value() Object {
	return Object{"name": f.Name, "size": Whole(f.Size), "sha256": f.SHA256}
}

// AsFile reports whether users' JSON is a handle.
func AsFile(v any) (file File, ok bool) {
	object, _ := v.(Object)
	ok = len(object) == 3 && object["sha256"] != nil && Convert(object, &file) == nil && file.Name != ""
	return file, ok
}

// MapFiles returns a copy of users' JSON with change applied to each handle.
func MapFiles(v any, change func(File) any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = MapFiles(item, change)
		}
		return list
	case Object:
		if file, ok := AsFile(v); ok {
			return change(file)
		}
		object := make(Object, len(v))
		for _, name := range Keys(v) {
			object[name] = MapFiles(v[name], change)
		}
		return object
	default:
		return v
	}
}

// FilesIn lists the handles in users' JSON, each once.
func FilesIn(v any) (files []File) {
	MapFiles(v, func(file File) any {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
		return nil
	})
	return files
}
