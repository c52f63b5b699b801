# What the generated OpenAPI description says beyond the .proto files.
openapiOptions:
  file:
    - file: knightly/v1/service.proto
      option:
        info:
          title: Knightly
          version: v1
        securityDefinitions:
          security:
            bearer:
              type: TYPE_API_KEY
              in: IN_HEADER
              name: Authorization
              description: '"Bearer TOKEN", if the server has a token file.'
