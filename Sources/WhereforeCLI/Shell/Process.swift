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

/// What the tool asks of the operating system, such as writing to a pipe or listing a directory.
enum Process {
  /// A standard stream. The raw value is its file descriptor: 1 for `output`.
  enum Stream: Int32 {
    case input, output, error

    var isTerminal: Bool { isatty(rawValue) != 0 }

    /// Whether colours are welcome here. `NO_COLOR` turns them off, unless it is empty.
    var takesColor: Bool { isTerminal && variable("TERM") != "dumb" && (variable("NO_COLOR") ?? "").isEmpty }
  }

  /// The width that the output is to fit: `COLUMNS`, or else that of the terminal. Nil for a pipe or a file.
  static var terminalWidth: Int? {
    if let columns = variable("COLUMNS").flatMap(Int.init), columns > 0 { return min(columns, Int(UInt16.max)) }
    guard Stream.output.isTerminal else { return nil }
    var size = winsize()
    return ioctl(Stream.output.rawValue, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
  }

  /// A variable of the environment.
  static func variable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

  /// The number of cores that this process may use.
  static var cores: Int { max(1, allowedCores ?? sysconf(Int32(_SC_NPROCESSORS_ONLN))) }

  /// The number of bits in Linux's mask of allowed cores. A container often allows fewer than the machine has.
  private static var allowedCores: Int? {
    #if canImport(Glibc)
      guard let status = try? SourceText(contentsOf: "/proc/self/status") else { return nil }
      let heading = "Cpus_allowed:".utf8
      for line in status.bytes.split(separator: UInt8(ascii: "\n")) where line.starts(with: heading) {
        let digits = line.dropFirst(heading.count).compactMap(\.hexValue)
        return digits.reduce(0) { $0 + $1.nonzeroBitCount }
      }
    #endif
    return nil
  }

  static func ignoreClosedPipes() { signal(SIGPIPE, SIG_IGN) }

  static func exit(_ status: Int32) -> Never { _exit(status) }

  /// Writes all the bytes, and waits if the stream is not ready for them.
  static func send(_ bytes: [UInt8], to stream: Stream) throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { write(stream.rawValue, $0.baseAddress, $0.count) }
      if written >= 0 {
        rest = rest.dropFirst(written)
      } else if errno == EAGAIN {
        var wait = pollfd(fd: stream.rawValue, events: Int16(POLLOUT), revents: 0)
        poll(&wait, 1, -1)
      } else if errno == EPIPE {
        throw ClosedPipe()
      } else if errno != EINTR {
        throw QueryError(.writeFailed, "The output cannot be written: \(lastError).")
      }
    }
  }

  /// The names in a directory, sorted; nil if the path is something else.
  static func entries(of path: String) throws(QueryError) -> [String]? {
    do {
      return try FoundationFiles.names(in: path).inOrder()
    } catch {
      if error.code == ENOTDIR { return nil }
      let reason = String(cString: strerror(error.code))
      throw QueryError(.unreadableFile, "The path cannot be read: \(reason).", inFile: path)
    }
  }

  private static var lastError: String { String(cString: strerror(errno)) }

  static func isSameFile(_ first: String, _ second: String) -> Bool {
    var (a, b) = (stat(), stat())
    return stat(first, &a) == 0 && stat(second, &b) == 0 && (a.st_dev, a.st_ino) == (b.st_dev, b.st_ino)
  }
}
