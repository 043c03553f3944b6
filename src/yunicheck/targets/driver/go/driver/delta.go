// A reply holds only the records that changed.

package driver

import (
	"bytes"
	"iter"
	"maps"
)

// sentTables has each record as Python last got it, by table and key.
type sentTables map[string]map[string]*sentRecord

type sentRecord struct {
	json []byte
	// round is the call of writeChanges that last came across it.
	round int
}

var rounds int

// writeChanges writes the records of a table that differ from last time, and a null for each that is gone.
func writeChanges[V any](out *encoder, tables sentTables, name string, records iter.Seq2[string, V], write func(string, V)) {
	if tables[name] == nil {
		tables[name] = map[string]*sentRecord{}
	}
	rounds++
	sent, start, round, count := tables[name], len(out.bytes), rounds, 0
	out.open(name, '{')
	empty := len(out.bytes)
	for key, value := range records {
		before := len(out.bytes)
		out.open(key, '{')
		body := len(out.bytes)
		write(key, value)
		out.close('}')
		record := sent[key]
		if record == nil {
			record = &sentRecord{}
			sent[key] = record
		}
		record.round, count = round, count+1
		if bytes.Equal(record.json, out.bytes[body:]) {
			out.bytes = out.bytes[:before]
		} else {
			record.json = append(record.json[:0], out.bytes[body:]...)
		}
	}
	if count < len(sent) {
		for key, record := range sent {
			if record.round != round {
				delete(sent, key)
				out.raw(key, "null")
			}
		}
	}
	if len(out.bytes) == empty {
		out.bytes = out.bytes[:start]
	} else {
		out.close('}')
	}
}

// only makes a table of one record.
func only[V any](value V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) { yield("", value) }
}

// Up to this size, a table goes whole within its record.
const smallTable = 64

// place names a table within a record: the snapshot's table, the record's key, and the column.
type place [3]string

// largeTables sends the tables that have outgrown their records, entry by entry.
type largeTables struct {
	sent, last map[place]sentTables
	changes    encoder
}

// write puts a small table into its record, and keeps what changed in a large one for flush.
func (l *largeTables) write(out *encoder, where place, entries table, columns record) {
	if len(entries) <= smallTable {
		writeMap(out, where[2], entries, func(key string, entry pointer) {
			out.open(key, '{')
			columns.write(out, entry)
			out.close('}')
		})
		return
	}
	sent, known := l.last[where]
	if !known {
		sent = sentTables{}
	}
	l.sent[where] = sent
	l.changes.item()
	l.changes.texts("place", where[:])
	l.changes.flag("known", known)
	writeChanges(&l.changes, sent, "changes", maps.All(entries), func(_ string, entry pointer) { columns.write(&l.changes, entry) })
	l.changes.close('}')
}

// flush names every large table, with what changed in it, and forgets those that are large no more.
func (l *largeTables) flush(out *encoder) {
	out.list("large", &l.changes)
	l.last, l.sent = l.sent, map[place]sentTables{}
}
