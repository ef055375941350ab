package main

import "encoding/binary"

// message is protobuf that is being written.
type message []byte

func (m message) tag(field, wireType int) message {
	return binary.AppendUvarint(m, uint64(field<<3|wireType))
}

// number leaves out a zero, as encoders do.
func (m message) number(field int, value uint64) message {
	if value == 0 {
		return m
	}
	return binary.AppendUvarint(m.tag(field, 0), value)
}

func (m message) fixed(field int, value uint64) message {
	return binary.LittleEndian.AppendUint64(m.tag(field, 1), value)
}

func (m message) bytes(field int, value []byte) message {
	return append(binary.AppendUvarint(m.tag(field, 2), uint64(len(value))), value...)
}

func (m message) packed(field int, values ...uint64) message {
	body := make([]byte, 0, 256)
	for _, value := range values {
		body = binary.AppendUvarint(body, value)
	}
	return m.bytes(field, body)
}

// numbers makes a message of the fields 1, 2, 3 and so on.
func numbers(values ...uint64) (m message) {
	for i, value := range values {
		m = m.number(i+1, value)
	}
	return m
}
