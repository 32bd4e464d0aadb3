import Wherefore

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// The reader of our output has gone, as `head` does when it has enough.
struct ClosedPipe: Error {}

/// What the tool asks of the operating system.
enum Process {
  enum Stream: Int32 {
    case input, output, error

    var isTerminal: Bool { isatty(rawValue) != 0 }
  }

  static var cores: Int {
    #if canImport(Glibc)
      // A container often allows fewer cores than the machine has.
      if let status = try? SourceText(contentsOf: "/proc/self/status").bytes.split(separator: 0x0A).first(where: {
        $0.starts(with: "Cpus_allowed:".utf8)
      }) {
        return max(
          1, status.dropFirst("Cpus_allowed:".utf8.count).compactMap(\.hexValue).reduce(0) { $0 + $1.nonzeroBitCount })
      }
    #endif
    return max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))
  }

  static func ignoreClosedPipes() { signal(SIGPIPE, SIG_IGN) }

  static func exit(_ status: Int32) -> Never { _exit(status) }

  static func send(_ bytes: [UInt8], to stream: Stream) throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { write(stream.rawValue, $0.baseAddress, $0.count) }
      if written >= 0 {
        rest = rest.dropFirst(written)
      } else if errno == EAGAIN {
        var wait = pollfd(fd: stream.rawValue, events: Int16(POLLOUT), revents: 0)
        poll(&wait, 1, -1)
      } else if errno != EINTR {
        throw errno == EPIPE ? ClosedPipe() : QueryError(.writeFailed, "The output cannot be written: \(lastError).")
      }
    }
  }

  /// The names in a directory, sorted; nil if the path is something else.
  static func entries(of path: String) throws(QueryError) -> [String]? {
    guard let directory = opendir(path) else {
      if errno == ENOTDIR { return nil }
      throw QueryError(.unreadableFile, "The path cannot be read: \(lastError).", inFile: path)
    }
    defer { closedir(directory) }
    var names: [String] = []
    while let entry = readdir(directory) {
      names.append(
        withUnsafeBytes(of: &entry.pointee.d_name) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) })
    }
    return names.filter { $0 != "." && $0 != ".." }.sorted()
  }

  private static var lastError: String { String(cString: strerror(errno)) }

  static func isSameFile(_ first: String, _ second: String) -> Bool {
    var (a, b) = (stat(), stat())
    return stat(first, &a) == 0 && stat(second, &b) == 0 && (a.st_dev, a.st_ino) == (b.st_dev, b.st_ino)
  }
}
