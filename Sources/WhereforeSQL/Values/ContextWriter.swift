/// A part of the SQL writer. It reaches the lowest layer by name, as in `types.isNil(value)`.
///
/// A writer declares for itself each writer of a higher layer that it calls.
protocol ContextWriter {
  var context: SQLContext { get }
}

extension ContextWriter {
  var dialect: any Dialect { context.dialect }
  var cases: CaseSplitter { CaseSplitter(context: context) }
  var types: TypeTester { TypeTester(context: context) }
  var values: ValueReader { ValueReader(context: context) }
  var containers: ContainerReader { ContainerReader(context: context) }
  var json: JSONWriter { JSONWriter(context: context) }
  var stops: StopWriter { StopWriter(context: context) }
  var comparer: ConstantComparer { ConstantComparer(context: context) }
  var scalars: ScalarComparer { ScalarComparer(context: context) }
  var constants: ConstantWriter { ConstantWriter(context: context) }
  var dates: DateWriter { DateWriter(context: context) }
  var ranks: RankWriter { RankWriter(context: context) }
}
