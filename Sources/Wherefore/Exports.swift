@_exported import WhereforeAnalysis
@_exported import WhereforeCore
@_exported import WhereforeMatch
@_exported import WhereforeModels
@_exported import WhereforeMongo
@_exported import WhereforeREST
@_exported import WhereforeSQL
@_exported import WhereforeSyntax
